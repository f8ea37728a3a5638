# A dot for each category at `x` and `value`, with the interval of the value, in its series' colour.
# The names stand in a column at the right, in the categories' order, each with a line to its dot.
eval canvas(full_width, larger(480, 150 + 18 * category_count))
set grid ls 1
set key at screen 0.42, 0.005 center bottom horizontal maxrows 1
set bmargin 5.5
set rmargin longest_category + 8
span = most > least ? most - least : 1
bottom = least - 0.04 * span; top = most + 0.04 * span
right = most_x * 1.3
if (log_x) { set logscale x }
set xrange [log_x != 0 ? least_x / 1.3 : 0:right]
set yrange [bottom:top]
row(c) = 1 - (c - 0.5) / category_count
darker(rgb) = rgb - (rgb & 0xFCFCFC) / 4
array at_x[category_count]
array at_y[category_count]
array tint[category_count]
do for [s = 1:series_count] {
    unset logscale x
    stats [*:*][*:*] data index points(s) \
        using (at_x[int($1)] = $2, at_y[int($1)] = $3, tint[int($1)] = colour[s], 0) nooutput
    if (log_x) { set logscale x }
}
do for [c = 1:category_count] {
    set arrow from first at_x[c], at_y[c] to graph 1, first at_y[c] nohead linecolor '#b8bec8' dashtype 3 back
    set arrow from graph 1, first at_y[c] to graph 1.04, graph row(c) nohead linecolor '#b8bec8' back
    set label category[c] at graph 1.045, graph row(c) textcolor rgb darker(tint[c])
}

plot for [s = 1:series_count] data index points(s) using 2:3:4:5 \
         with yerrorbars linecolor rgb colour[s] linewidth 1.5 pointtype 7 title series[s]
