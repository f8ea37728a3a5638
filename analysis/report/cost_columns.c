// Fills a table's two cells of decision cost.
#include "analysis/report/cost_columns.h"

#include <math.h>
#include <string.h>

void add_cost_cells(Table *table, Cost cost) {
    static const char FORMAT_2[] = "Games from format 2 have no p99 tick, and only a rough mean; "
                                   "play them into a new database for both.";
    table_number(table, cost.mean);
    table_number(table, cost.tick_p99);
    if (!isnan(cost.mean) && isnan(cost.tick_p99) && !strstr(table->note, FORMAT_2)) {
        table->note = sk_arena_format(table->arena, "%s %s", table->note, FORMAT_2);
    }
}
