# A dot for each series at `x` and `value`, with the interval of the value.
eval canvas(full_width, larger(440, height_for(0, 0, 1)))
set grid ls 1
span = most > least ? most - least : 1
set xrange [0:most_x > 0 ? most_x * 1.1 : 1]
set yrange [least - 0.1 * span:most + 0.1 * span]

plot for [s = 1:series_count] data index points(s) using 2:3:4:5 \
         with yerrorbars linecolor rgb colour[s] linewidth 2 pointtype 7 title series[s]
