#include <assert.h>
#include <string.h>

#include "gauges.h"

static Gauges_string text(const char *bytes) { return (Gauges_string){bytes, (int32_t)strlen(bytes), 0}; }

static bool is(Gauges_string given, const char *bytes) {
  return (size_t)given.length == strlen(bytes) && memcmp(given.data, bytes, strlen(bytes)) == 0;
}

static int32_t record(Gauges *gauges, const char *name, double level, const char *note) {
  return Gauges_record(gauges, &(Gauges_Reading){text(name), level, {note != NULL, text(note ? note : "junk")}});
}

static bool labels(Gauges *gauges, const char *name, int32_t from, int32_t to, const char *wanted) {
  Gauges_string given = text(name), label;
  Gauges_label(gauges, &given, from, to, &label);
  bool is_right = is(label, wanted);
  Gauges_free_string(&label);
  return is_right;
}

/* With an argument, it goes on with a walk after an op. */
int main(int count, char **arguments) {
  (void)arguments;
  Gauges *gauges = Gauges_new();
  Gauges_DoubleOption highest;
  Gauges_highest(gauges, &highest);
  assert(!highest.is_present);
  assert(record(gauges, "pH", 0.1, NULL) == 1);
  assert(record(gauges, "Öl𝄞", 1e300, "high") == 2);
  assert(record(gauges, "O2", -2.5, "") == 3);
  assert(record(gauges, "salt", 7, NULL) == 4);
  Gauges_highest(gauges, &highest);
  assert(highest.is_present && highest.value == 1e300);
  assert(labels(gauges, "𝄞ÖL𝄞Z", 1, 4, "Öl𝄞…"));
  assert(labels(gauges, "AB", 1, INT32_MAX, "b…"));
  assert(labels(gauges, "\x80\xf0", 0, 9, "\xf0…"));
  assert(Gauges_residue(gauges, 0.1, 10, 1) == 0);

  Gauges_string name = text("Öl𝄞"), nothing = {NULL, 0, 0};
  Gauges_StringOption note;
  Gauges_noteOn(gauges, &name, &note);
  assert(note.is_present && is(note.value, "high"));
  Gauges_free_StringOption(&note);
  Gauges_BoolBoolBoolTuple found;
  Gauges_matches(gauges, &nothing, &nothing, &found);
  assert(found._0 && found._1 && found._2);
  Gauges_matches(gauges, &nothing, &name, &found);
  assert(!found._0 && !found._1 && !found._2);

  /* A cursor has its own copy of a list, and stays at its end. */
  int32_t wanted[] = {2, 3, 4}, length, total = 0;
  Gauges_lengths_cursor *lengths = Gauges_lengths_begin(gauges, &(Gauges_list_of_int){wanted, 3, 0});
  wanted[2] = 0;
  while (Gauges_lengths_next(lengths, &length)) total += length;
  assert(total == 9 && !Gauges_lengths_next(lengths, &length));
  Gauges_lengths_end(lengths);
  Gauges_lengths_end(NULL);

  /* Its item outlasts an op, and it can be freed after its object. */
  Gauges_ranked_cursor *ranked = Gauges_ranked_begin(gauges);
  assert(Gauges_ranked_next(ranked, &name));
  Gauges_list_of_string drained;
  Gauges_drain(gauges, 1, &drained);
  assert(drained.length == 2 && is(drained.data[0], "O2") && is(drained.data[1], "pH"));
  Gauges_free_list_of_string(&drained);
  assert(is(name, "O2"));
  if (count > 1) Gauges_ranked_next(ranked, &name);
  Gauges_free(gauges);
  Gauges_ranked_end(ranked);
}
