#include "parts/trial.h"

bool trial_is_fitter(const Trial *trial, const Trial *other) {
    if (trial->verdict.tests.gain != other->verdict.tests.gain)
        return trial->verdict.tests.gain > other->verdict.tests.gain;
    return trial->candidate.prior > other->candidate.prior;
}
