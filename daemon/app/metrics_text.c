#include "daemon/app/metrics_text.h"

void metrics_begin(struct metrics_text *out, const char *name, const char *type, const char *help)
{
    out->name = name;
    buffer_format(out->text, "# HELP picket_%s %s\n# TYPE picket_%s %s\n", name, help, name, type);
}

void metrics_number(struct metrics_text *out, const char *name, const char *type, const char *help,
                    double number)
{
    metrics_begin(out, name, type, help);
    buffer_format(out->text, "picket_%s ", name);
    buffer_append_number(out->text, number);
    buffer_append_text(out->text, TEXT("\n"));
}

void metrics_counter(struct metrics_text *out, const char *name, const char *help, uint64_t count)
{
    metrics_number(out, name, "counter", help, (double)count);
}

void metrics_gauge(struct metrics_text *out, const char *name, const char *help, uint64_t count)
{
    metrics_number(out, name, "gauge", help, (double)count);
}

void metrics_open_sample(struct metrics_text *out, const char *label, const char *text)
{
    buffer_format(out->text, "picket_%s{%s=\"", out->name, label);
    for (; *text; text++) {
        if (strchr("\\\"\n", *text))
            buffer_append_text(out->text, TEXT("\\"));
        buffer_append(out->text, *text == '\n' ? "n" : text, 1);
    }
    buffer_append_text(out->text, TEXT("\""));
}

void metrics_labelled(struct metrics_text *out, const char *label, const char *text, uint64_t count)
{
    metrics_open_sample(out, label, text);
    buffer_format(out->text, "} %ju\n", (uintmax_t)count);
}

void metrics_histogram(struct metrics_text *out, const char *name, const char *help,
                       const struct histogram *histogram)
{
    metrics_begin(out, name, "histogram", help);
    uintmax_t count = 0;
    for (size_t i = 0; i < HISTOGRAM_BOUNDS; i++) {
        count += histogram->counts[i];
        buffer_format(out->text, "picket_%s_bucket{le=\"%g\"} %ju\n", name,
                      histogram_bounds_seconds[i], count);
    }
    count += histogram->counts[HISTOGRAM_BOUNDS];
    buffer_format(out->text,
                  "picket_%s_bucket{le=\"+Inf\"} %ju\npicket_%s_sum %.9f\npicket_%s_count %ju\n",
                  name, count, name, histogram->sum_seconds, name, count);
}
