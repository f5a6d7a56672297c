/* The records and cells of a CSV file, as spreadsheets save them. */
#ifndef LIB_RECORDING_CSV_RECORDS_H
#define LIB_RECORDING_CSV_RECORDS_H

#include <csv.h>

#include "lib/recording/input.h"

/* Start one as `(struct csv_records){.input = ...}`. */
struct csv_records {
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

void csv_records_free(struct csv_records *records);

/* Makes one line the current record, and `separator` that of later ones. */
void csv_records_split(struct csv_records *records, struct text line, char separator);

/* Moves to the next record that is not empty. Returns false at the end, or with `input->failed`. */
bool csv_records_next(struct csv_records *records);

/* Empty past the last. */
struct text csv_records_cell(const struct csv_records *records, size_t index);

enum cell_number { CELL_NUMBER, CELL_NO_NUMBER, CELL_AMBIGUOUS };

/* Reads a finite number with the file's one decimal mark, which is a point or a comma. */
enum cell_number csv_records_number(struct csv_records *records, struct text cell, double *number);

#endif
