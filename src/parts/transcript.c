#include "parts/transcript.h"

TokenCount transcript_tokens(const Transcript *transcript) {
    TokenCount count = {0};
    for (size_t i = 0; i < transcript->exchanges.count; i++) {
        const Exchange *exchange = &transcript->exchanges.items[i];
        count.input_tokens += exchange->input_tokens;
        count.output_tokens += exchange->output_tokens;
        count.is_estimate = count.is_estimate || exchange->is_estimate;
    }
    return count;
}
