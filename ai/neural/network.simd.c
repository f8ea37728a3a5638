// Runs a network with SIMD. A lane is an output, so the vectors' width changes no sum.
#include "ai/neural/network.h"

#include <float.h>
#include <string.h>

#if defined __AVX512F__
#include <immintrin.h>
#define LANES 16
#elif defined __AVX2__
#define LANES 8
#else
#define LANES 4
#endif

typedef float Floats __attribute__((vector_size(LANES * sizeof(float)), aligned(4)));
typedef int32_t Ints __attribute__((vector_size(LANES * sizeof(float))));

enum {
    MOST_GROUPS = LANES == 4 ? 2 : 4, // of SK_ROW_MULTIPLE sums, that fit in the registers
    VECTORS_IN_GROUP = SK_ROW_MULTIPLE / LANES
};

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

INLINE Floats clamped(Floats x, float low, float high) {
    const Ints below = x<low, above = x> high;
    return (Floats)((below & (Ints)(low + (Floats){0})) | (above & (Ints)(high + (Floats){0})) |
                    (~(below | above) & (Ints)x));
}

// As 2^n e^r, with Taylor's series for a small r. The relative error is under 3e-7.
INLINE Floats exponential(Floats x) {
    const float rounder = 0x1.8p23f; // adding it rounds to a whole number, kept in the lowest bits
    x = clamped(x, -60, 60);
    const Floats shifted = x * 1.44269504f + rounder, n = shifted - rounder;
    const Floats r = x - n * 0.693359375f + n * 2.12194440e-4f;
    const Floats series =
        1 +
        r * (1 + r * (0.5f + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720))))));
    return series * (Floats)((((Ints)shifted + 127) & 255) << 23);
}

INLINE Floats sigmoid(Floats x) {
    return 1 / (1 + exponential(-x));
}

INLINE Floats hyperbolic_tangent(Floats x) {
    return 1 - 2 / (1 + exponential(x + x));
}

// The inputs that aren't 0. Empty slots and ReLU make about half of them 0.
typedef struct {
    int count;
    int32_t indices[SK_MAX_LAYER_INPUTS + LANES];
} Nonzero;

INLINE void find_nonzero(const float *input, int inputs, Nonzero *nonzero) {
    int count = 0, index = 0;
#ifdef __AVX512F__
    for (Ints lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}; index < inputs;
         index += LANES, lanes += LANES) {
        const __mmask16 inside = _mm512_cmplt_epi32_mask((__m512i)lanes, _mm512_set1_epi32(inputs));
        const __mmask16 kept = _mm512_test_epi32_mask(
            _mm512_maskz_loadu_epi32(inside, input + index), _mm512_set1_epi32(INT32_MAX));
        _mm512_storeu_si512(nonzero->indices + count,
                            _mm512_maskz_compress_epi32(kept, (__m512i)lanes));
        count += __builtin_popcount(kept);
    }
#else
    for (; index < inputs; index++) {
        uint32_t bits;
        memcpy(&bits, &input[index], sizeof bits);
        nonzero->indices[count] = index;
        count += bits << 1 != 0;
    }
#endif
    nonzero->count = count;
}

// Works on the columns from `first` on: sums them into `output`, or else adds `deltas` to them.
INLINE void pass_groups(const SkAffine *affine, const float *input, const Nonzero *nonzero,
                        int first, int groups, bool sums, float *output, const float *deltas) {
    const int vectors = groups * VECTORS_IN_GROUP;
    const size_t stride = (size_t)affine->stride;
    float *rows = affine->rows + first;
    Floats held[MOST_GROUPS * VECTORS_IN_GROUP],
        *biases = (Floats *)(rows + (size_t)affine->inputs * stride);
    UNROLLED for (int vector = 0; vector < vectors; vector++) {
        held[vector] = sums ? biases[vector] : ((const Floats *)(deltas + first))[vector];
    }
    for (int at = 0; at < nonzero->count; at++) {
        const size_t index = (size_t)nonzero->indices[at];
        const float value = input[index];
        Floats *row = (Floats *)(rows + index * stride);
        UNROLLED for (int vector = 0; vector < vectors; vector++) {
            if (sums) {
                held[vector] += value * row[vector];
            } else {
                row[vector] += value * held[vector];
            }
        }
    }
    UNROLLED for (int vector = 0; vector < vectors; vector++) {
        if (sums) {
            ((Floats *)(output + first))[vector] = held[vector];
        } else {
            biases[vector] += held[vector];
        }
    }
}

INLINE void pass(const SkAffine *affine, const float *input, bool sums, float *output,
                 const float *deltas) {
    Nonzero nonzero;
    find_nonzero(input, affine->inputs, &nonzero);
    for (int first = 0; first < affine->stride; first += MOST_GROUPS * SK_ROW_MULTIPLE) {
        // Each count is a constant, so that the vectors stay in registers.
        const int left = (affine->stride - first) / SK_ROW_MULTIPLE;
        if (left >= MOST_GROUPS) {
            pass_groups(affine, input, &nonzero, first, MOST_GROUPS, sums, output, deltas);
        } else if (left == 1) {
            pass_groups(affine, input, &nonzero, first, 1, sums, output, deltas);
        } else if (left == 2) {
            pass_groups(affine, input, &nonzero, first, 2, sums, output, deltas);
        } else {
            pass_groups(affine, input, &nonzero, first, MOST_GROUPS - 1, sums, output, deltas);
        }
    }
}

void SK_ISA_NAME(sk_affine_add_outer)(const SkAffine *sums, const float *input,
                                      const float *deltas) {
    pass(sums, input, false, NULL, deltas);
}

void SK_ISA_NAME(sk_affine_apply)(const SkAffine *affine, SkActivation activation,
                                  const float *input, float *output) {
    const float largest = 1e12f; // of a ReLU, so that the next layer's sums stay finite
    pass(affine, input, true, output, NULL);
    for (int first = 0; activation != SK_NO_ACTIVATION && first < affine->stride; first += LANES) {
        Floats *sums = (Floats *)(output + first);
        *sums = activation == SK_RELU ? clamped(*sums, 0, largest) : hyperbolic_tangent(*sums);
    }
}

// PyTorch's GRUCell.
static void run_gru(const SkLayer *layer, const float *input, float *state, float *output) {
    enum {
        ROOM = 3 * SK_MAX_GRU_WIDTH + SK_ROW_MULTIPLE
    };
    const int width = layer->width, stride = layer->input.stride;
    float fresh[ROOM], kept[ROOM];
    SK_ISA_NAME(sk_affine_apply)(&layer->input, SK_NO_ACTIVATION, input, fresh);
    SK_ISA_NAME(sk_affine_apply)(&layer->recurrent, SK_NO_ACTIVATION, state, kept);
    // The last vector reads past the end of each.
    *(Floats *)(fresh + stride) = *(Floats *)(kept + stride) = (Floats){0};
    memset(mempcpy(output, state, (size_t)width * sizeof *state), 0, sizeof(Floats));
    for (int first = 0; first < width; first += LANES) {
#define GATE(sums, gate) (*(Floats *)((sums) + (ptrdiff_t)(gate)*width + first))
        const Floats reset = sigmoid(GATE(fresh, 0) + GATE(kept, 0));
        const Floats update = sigmoid(GATE(fresh, 1) + GATE(kept, 1));
        const Floats candidate = hyperbolic_tangent(GATE(fresh, 2) + reset * GATE(kept, 2));
        GATE(output, 0) = (1 - update) * candidate + update * GATE(output, 0);
    }
    memcpy(state, output, (size_t)width * sizeof *state);
}

void SK_ISA_NAME(sk_network_run)(const SkNetwork *network, const float *input, float *state,
                                 float *output) {
    _Alignas(64) float between[2][SK_MAX_LAYER_WIDTH];
    for (int index = 0; index < network->layer_count; index++) {
        const SkLayer *layer = &network->layers[index];
        float *next = index + 1 == network->layer_count ? output : between[index % 2];
        if (layer->recurrent.rows) {
            run_gru(layer, input, state, next);
        } else {
            SK_ISA_NAME(sk_affine_apply)(&layer->input, layer->activation, input, next);
        }
        input = next;
    }
}

void SK_ISA_NAME(sk_masked_softmax)(const float *logits, const uint8_t *mask, int count,
                                    float temperature, float *chances) {
    float powers[SK_MAX_LAYER_WIDTH + LANES], best = -FLT_MAX, total = 0;
    for (int index = 0; index < count; index++) {
        powers[index] = mask[index] ? logits[index] : -FLT_MAX;
        best = powers[index] > best ? powers[index] : best;
    }
    *(Floats *)(powers + count) = (Floats){0};
    for (int first = 0; first < count; first += LANES) {
        Floats *lanes = (Floats *)(powers + first);
        *lanes = exponential((*lanes - best) / temperature);
    }
    for (int index = 0; index < count; index++) {
        powers[index] *= (float)mask[index];
        total += powers[index];
    }
    const float scale = 1 / total;
    for (int index = 0; index < count; index++) {
        chances[index] = powers[index] * scale;
    }
}
