// Sums up the exchanges and compare-and-swaps that a replay makes on each word, in a way that ignores their order.
#pragma once

#include "wire.h"

namespace cw {

// An address, a size and a digest for each word that nothing else has changed since the first of them.
void write_swaps(Writer &result);

}  // namespace cw
