# `value` against `x`, a line for each series inside the band of its interval.
eval canvas(full_width, larger(440, height_for(0, 0, 1)))
set grid ls 1
if (series_count == 1 && series[1] eq '') { unset key }
if (log_x) { set logscale x }
if (least_x < most_x) { set xrange [least_x:most_x] } else { set xrange [least_x / 2:most_x * 2 + 1] }
if (log_y) {
    set logscale y
    set yrange [larger(least, most * 1e-9) / 1.5:most * 1.5]
} else {
    set yrange [smaller(0, least):most > 0 ? most * 1.04 : 1]
}
if (marked) { set arrow from graph 0, first mark to graph 1, first mark nohead ls 2 front }
dots = members[1] > 16 * series_count ? -1 : 7
shade = smaller(0.2, 0.8 / series_count)

plot for [s = 1:series_count] data index points(s) using 2:4:5 \
         with filledcurves fillcolor rgb colour[s] fillstyle transparent solid shade notitle, \
     for [s = 1:series_count] data index points(s) using 2:3 \
         with linespoints linecolor rgb colour[s] linewidth 2 pointtype dots pointsize 0.6 title series[s]
