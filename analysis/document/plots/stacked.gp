# One horizontal bar for each category, split among the series by `value`.
eval canvas(full_width, height_for(category_count, 1, 1))
array total[category_count]
array start[series_count * category_count]
do for [c = 1:category_count] { total[c] = 0 }
longest = 0
do for [s = 1:series_count] {
    stats data index points(s) using (start[slot(s, $1)] = total[int($1)], \
        total[int($1)] = total[int($1)] + $3, longest = larger(longest, total[int($1)]), 0) nooutput
}
eval by_category
set xrange [0:longest > 0 ? longest * 1.001 : 1]
set style fill solid border linecolor 'white'

plot for [s = 1:series_count] data index points(s) \
     using 3:1:(start[slot(s, $1)]):(start[slot(s, $1)] + $3):($1 - 0.35):($1 + 0.35) \
     with boxxyerror fillcolor rgb colour[s] title series[s]
