# A dot at `value` with its interval: a row for each category, a dot for each series.
# The value stands above its dot.
eval canvas(full_width, height_for(category_count, widest, widest > 1))
eval by_category
if (series_count == 1 || series[1] eq category[1]) { unset key }
if (widest > 1) {
    set for [c = 2:category_count] arrow from graph 0, first c - 0.5 to graph 1, first c - 0.5 nohead ls 1
}
span = most > least ? most - least : 1
if (log_x) {
    set logscale x
    set xrange [least / 1.5:most * 1.5]
} else {
    set xrange [least - 0.05 * span:most + 0.05 * span]
}

plot @mark_line, \
     for [s = 1:series_count] data index points(s) using 3:(middle(s, $1) - lane * 0.2):(short($3)) \
         with labels center boxed font ',11' notitle, \
     for [s = 1:series_count] data index points(s) using 3:(middle(s, $1) + lane * 0.25):4:5 \
         with xerrorbars linecolor rgb colour[s] linewidth 2 pointtype 7 title series[s]
