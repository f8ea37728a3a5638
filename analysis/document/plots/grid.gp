# A heat map of scores in percent: a column for each category, a row for each series.
eval canvas(full_width, smaller(760, 220 + 48 * series_count))
unset key
set xrange [0.5:category_count + 0.5]
set yrange [0.5:series_count + 0.5]
set xtics scale 0 ()
set ytics scale 0 ()
set for [c = 1:category_count:1 + category_count / 14] xtics add (literal(category[c]) c)
set for [s = 1:series_count:1 + series_count / 24] ytics add (literal(series[s]) s)
reach = larger(5, larger(abs(most - 50), abs(least - 50)))
set cbrange [larger(0, 50 - reach):smaller(100, 50 + reach)]
set cblabel 'score (%)'
set palette defined (0 '#e08214', 1 '#f7f7f7', 2 '#4393c3')
numbered = category_count <= 20 && series_count <= 24

plot for [s = 1:series_count] data index points(s) using 1:(s):(0.5):(0.5):3 \
         with boxxyerror linecolor palette, \
     for [s = 1:numbered ? series_count : 0] data index points(s) using 1:(s):(sprintf('%.0f', $3)) \
         with labels font ',12'
