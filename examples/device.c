/* Simulates a microcontroller. Reads rows of integers, already scaled, and prints the
 * model's decision on each. model.h is written by percert export --to c. */
#include <stdio.h>

#include "model.h"

int main(void) {
  percert_model_input x[PERCERT_MODEL_INPUTS];
  for (;;) {
    for (int j = 0; j < PERCERT_MODEL_INPUTS; ++j) {
      long long value;
      if (scanf("%lld", &value) != 1) return j == 0 && feof(stdin) ? 0 : 2;
      if (value < PERCERT_MODEL_INPUT_MIN || value > PERCERT_MODEL_INPUT_MAX) return 2;
      x[j] = (percert_model_input)value;
    }
    printf("%d\n", percert_model_predict(x));
  }
}
