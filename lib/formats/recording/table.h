/* The records and cells of a CSV file, as spreadsheets save them. */
#ifndef LIB_FORMATS_RECORDING_TABLE_H
#define LIB_FORMATS_RECORDING_TABLE_H

#include <csv.h>

#include "lib/formats/recording/input.h"

/* Start one as `(struct table){.input = ...}`. */
struct table {
    struct input *input;
    struct csv_parser parser;
    char separator;
    char decimal_mark, thousands_mark; /* 0 until a number has shown them */
    /* The current record, less any empty cells at its end. Each cell has a zero after it. */
    ARRAY(struct text) cells;
    size_t width; /* how many cells it has, empty ones too */
    struct place place;
    struct arena arena;
    bool is_complete;
};

void table_free(struct table *table);

/* Makes one line the current record, and `separator` that of later ones. */
void table_split(struct table *table, struct text line, char separator);

/* Moves to the next record that is not empty. Returns false at the end, or with `input->failed`. */
bool table_next(struct table *table);

/* Empty past the last. */
struct text table_cell(const struct table *table, size_t index);

enum cell_number { CELL_NUMBER, CELL_NO_NUMBER, CELL_AMBIGUOUS };

/* Reads a finite number with the file's one decimal mark, which is a point or a comma. */
enum cell_number table_number(struct table *table, struct text cell, double *number);

#endif
