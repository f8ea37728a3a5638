# Horizontal bars of `value` with their intervals: a group for each category, a bar for each series.
# The value stands at the end of its bar, above the interval.
eval canvas(full_width, height_for(category_count, widest, widest > 1))
eval by_category
if (series_count == 1 || series[1] eq category[1]) { unset key }
if (log_x) {
    origin = 10.0 ** floor(log10(larger(least, most * 1e-9)) - 0.05)
    set logscale x
    set xrange [origin:most * (most / origin) ** 0.12]
} else {
    origin = 0
    set xrange [smaller(0, least):most > 0 ? most * 1.12 : 1]
}

plot for [s = 1:series_count] data index points(s) \
         using 3:(middle(s, $1)):(origin):3:(middle(s, $1) - lane * 0.45):(middle(s, $1) + lane * 0.45) \
         with boxxyerror linecolor rgb colour[s] title series[s], \
     @mark_line, \
     for [s = 1:series_count] data index points(s) using 3:(middle(s, $1) - ($4 < $5) * lane * 0.17):(short($3)) \
         with labels left boxed offset 0.5, 0 font ',11' notitle, \
     for [s = 1:series_count] data index points(s) using 3:($4 < $5 ? middle(s, $1) + lane * 0.27 : NaN):4:5 \
         with xerrorbars ls 3 pointtype -1 notitle
