# A row for each category: a ring for each sample, whose `x` is 1, and below them a dot for their
# mean, whose `x` is 0, with its interval.
eval canvas(full_width, height_for(category_count, 1.5, 0))
eval by_category
unset key
span = most > least ? most - least : 1
set xrange [least - 0.05 * span:most + 0.05 * span]

plot for [s = 1:series_count] data index points(s) using 3:($2 == 1 ? $1 - 0.14 : NaN) \
         with points linecolor rgb colour[s] linewidth 1.5 pointtype 6, \
     for [s = 1:series_count] data index points(s) using 3:($2 == 0 ? $1 + 0.14 : NaN):4:5 \
         with xerrorbars linecolor rgb colour[s] linewidth 2.5 pointtype 7
