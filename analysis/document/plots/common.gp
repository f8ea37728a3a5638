# Read before every other script here. To redraw NAME.dat, in the folder that holds it:
#
#     gnuplot -d -e "name='NAME'; format='svg'" common.gp bars.gp
#
# All text comes from the data file, so that no label can be taken for a command.
set encoding utf8
data = name.'.dat'

stats data index 0 using (log_x = $1, log_y = $2, marked = $3, mark = $4, \
    heading = strcol(5), x_label = strcol(6), y_label = strcol(7), 0) nooutput

stats data index 1 using 1 nooutput
series_count = STATS_records
array colour[series_count]
array series[series_count]
stats data index 1 using (colour[int($1)] = int($2), series[int($1)] = strcol(3), 0) nooutput

stats data index 2 using 1 nooutput
category_count = STATS_records
array category[category_count]
stats data index 2 using (category[int($1)] = strcol(2), 0) nooutput

# The points of series s are `data index points(s)`: category, x, value, low, high.
points(s) = s + 2
larger(a, b) = a > b ? a : b
smaller(a, b) = a < b ? a : b

# How many series each category has, a point's place among them, and the extent of all values.
array members[category_count]
array place[series_count * category_count]
slot(s, c) = (s - 1) * category_count + int(c)
do for [c = 1:category_count] { members[c] = 0 }
least = 1e300; most = -1e300; least_x = 1e300; most_x = -1e300
do for [s = 1:series_count] {
    stats data index points(s) using (members[int($1)] = members[int($1)] + 1, \
        place[slot(s, $1)] = members[int($1)], least = smaller(least, $4), \
        most = larger(most, $5), least_x = smaller(least_x, $2), most_x = larger(most_x, $2), 0) nooutput
}
if (marked) { least = smaller(least, mark); most = larger(most, mark) }
widest = 1
do for [c = 1:category_count] { widest = larger(widest, members[c]) }
# In a plot by category: the height of one series' lane, and its middle.
lane = 0.8 / widest
middle(s, c) = c + lane * (place[slot(s, c)] - (members[int(c)] + 1) / 2.0)

# `eval canvas(width, height)` opens the output; sizes are in pixels.
canvas(w, h) = "set terminal ".(format eq 'svg' ? sprintf("svg size %d,%d font 'sans-serif,13'", w, h) : \
    format eq 'png' ? sprintf("pngcairo size %d,%d font 'sans,10' fontscale 2 linewidth 2", 2 * w, 2 * h) : \
    sprintf("pdfcairo size %f,%f font 'sans,13'", w / 100.0, h / 100.0)). \
    " noenhanced background 'white'; set output name.'.'.format"
# The width that leaves the plot its room beside long names on the axis and in the legend.
longest_category = 0; longest_series = 0
do for [c = 1:category_count] { longest_category = larger(longest_category, strlen(category[c])) }
do for [s = 1:series_count] { longest_series = larger(longest_series, strlen(series[s])) }
if (series[1] eq category[1]) { longest_series = 0 }
full_width = larger(860, 520 + 10 * (longest_category + longest_series))
# The height that `rows` categories of `lanes` bars each need, with or without a legend.
height_for(rows, lanes, legend) = larger(140 + rows * (12 + 26 * lanes), legend * (110 + 20 * series_count))
short(v) = sprintf(abs(v) >= 100 || v == 0 ? '%.0f' : '%#.3g', v)

set title heading font ',16'
set xlabel x_label
set ylabel y_label
set border 3 linecolor '#667080'
set tics nomirror out scale 0.5 textcolor '#1c2330'
set format '%.10g'
set key outside right top Left reverse samplen 1.5
set style fill solid noborder
set style line 1 linecolor '#dde1e6'                      # grid
set style line 2 linecolor '#1c2330' dashtype 2           # the mark
set style line 3 linecolor '#1c2330' linewidth 1.2        # intervals
set errorbars 0.6

# `eval by_category` lists the categories down the vertical axis.
by_category = "set yrange [category_count + 0.6:0.4]; set ytics scale 0 (); set grid xtics ls 1; ". \
    "set for [c = 1:category_count] ytics add (literal(category[c]) c)"
# In such a plot, `@mark_line` draws the mark. It goes before the values, whose boxes hide it.
mark_line = "for [i = 1:marked] data index 0 using (mark):(0.401):(0):(category_count + 0.198) ". \
    "with vectors nohead ls 2 notitle"
set style textbox opaque noborder margins 0.2, 0
# A tick's label is a format, in which % must be doubled.
literal(text) = strstrt(text, '%') == 0 ? text : \
    text[1:strstrt(text, '%')].'%'.literal(text[strstrt(text, '%') + 1:])
