# A heat map for each series but the first, which is the terrain. Here a point is a square:
# category, x, value, y, side. Terrain is "wall", "water" or "cover", and its value is the length of
# a run of such squares. Its first point, "map", holds the map's width as value and height as side.
stats data index points(1) every ::0::0 using (width = $3, height = $5, 0) nooutput
hottest = 0
do for [s = 2:series_count] {
    stats data index points(s) using (hottest = larger(hottest, $3), 0) nooutput
}
panels = series_count - 1
columns = panels > 4 ? 3 : smaller(panels, 2)
rows = (panels + columns - 1) / columns
panel_width = smaller(700.0 / columns, 420) - 30
panel_height = panel_width * smaller(1.5, larger(0.25, 1.0 * height / width))
top = heading eq '' ? 35.0 : 75.0
total_height = int(top - 5 + rows * (panel_height + 90))
all_panels = columns * (panel_width + 40) - 40
left = (800 - all_panels) / 2.0
eval canvas(860, total_height)

set xrange [0:width]
set yrange [height:0]
set size ratio -1
set border 15
unset key
set palette defined (0 'white', 1 '#fee391', 2 '#fb9a29', 3 '#cc4c02', 4 '#662506')
set cbrange [0:hottest > 0 ? hottest : 1]
set nonlinear cb via sqrt(z) inverse z * z
set cblabel x_label offset 2, 0
set xlabel 'x (m)' offset 0, 0.6
set colorbox user origin (left + all_panels + 20) / 860, 0.25 size 0.02, 0.5
ground(c) = category[int(c)] eq 'wall' ? 0x39414d : category[int(c)] eq 'water' ? 0x88ccee : 0x44aa99

set multiplot title heading font ',16' layout rows, columns \
    margins left / 860, (left + all_panels) / 860, \
            60.0 / total_height, 1 - top / total_height spacing 40 / 860.0, 90.0 / total_height
do for [s = 2:series_count] {
    set title series[s] font ',13' offset 0, -0.6
    set ylabel ((s - 2) % columns ? '' : 'y (m)')
    plot data index points(s) using ($2 + $5 / 2.0):($4 + $5 / 2.0):3 with image, \
         data index points(1) using 2:($1 > 1 ? $4 : NaN):2:($2 + $3):4:($4 + $5):(ground($1)) \
             with boxxyerror linecolor rgb variable
    unset colorbox
}
unset multiplot
