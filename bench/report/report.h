// Writes results out: Markdown tables, JSON and a chart.
#ifndef ABUT_BENCH_REPORT_H
#define ABUT_BENCH_REPORT_H

#include "results.h"

#include <stdio.h>

typedef void (*report_writer)(FILE *out, const results *all);

// Markdown tables.
void write_setup(FILE *out, const results *all);
void write_ratios(FILE *out, const results *all);
void write_geometry(FILE *out, const results *all);
void write_steps(FILE *out, const results *all);
void write_joints(FILE *out, const results *all);
void write_kept(FILE *out, const results *all);
void write_counts(FILE *out, const results *all);
void write_details(FILE *out, const results *all);
void write_stages(FILE *out, const results *all);
void write_backend_stages(FILE *out, const results *all);
void write_studies(FILE *out, const results *all);
void write_scale(FILE *out, const results *all);
void write_cooking(FILE *out, const results *all);
void write_limits(FILE *out, const results *all);
void write_targets(FILE *out, const results *all);

// Every table, under headings.
void write_tables(FILE *out, const results *all);

void write_json(FILE *out, const results *all);
void write_chart(FILE *out, const results *all);

// The file is replaced only once all of it is written.
void write_file(const char *path, report_writer write, const results *all);

// A page holds each table that it keeps between `<!-- begin NAME -->` and `<!-- end NAME -->`. Both end the
// program if one is missing.
void check_page(const char *path);
void refresh_page(const char *path, const results *all);

// One cell of a table and the bar after it, empty for a NaN.
void write_cell(FILE *out, double value, int decimals, const char *unit);

// The CPU's model, where the system gives it.
const char *cpu_model(void);

#endif
