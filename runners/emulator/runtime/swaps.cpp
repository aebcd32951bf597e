#include "swaps.h"

#include "arena.h"
#include "execution.h"

namespace cw {
namespace {

constexpr u64 kSlots = 1 << 16;

struct Word {
    u64 address, size;
    u64 digest;  // of what the first swap found, and of the operands of each
    u64 left;    // by the latest
    bool spoilt;
};

Word *table;
Vector<Word *> words;

u64 held_at(u64 address, u64 size) {
    u64 value = 0;
    memcpy(&value, reinterpret_cast<void *>(address), size);
    return value;
}

// Null once the table is full.
Word *word_at(u64 address, u64 size) {
    if (!table) table = zeroed<Word>(kSlots);
    u64 slot = mix(address) % kSlots;
    while (table[slot].address && table[slot].address != address) slot = (slot + 1) % kSlots;
    if (table[slot].address) return &table[slot];
    if (words.size() == kSlots / 2) return nullptr;
    u64 found = held_at(address, size);
    words.push(&(table[slot] = {address, size, mix(found), found}));
    return &table[slot];
}

}  // namespace

void write_swaps(Writer &result) {
    Vector<u64> rows;
    for (const Word *word : words)
        if (!word->spoilt && !execution.fault && region_at(word->address) &&
            word->left == held_at(word->address, word->size))
            rows.push(word->address), rows.push(word->size), rows.push(word->digest);
    result.blob(rows.begin(), rows.size() * sizeof(u64));
}

}  // namespace cw

using namespace cw;

void cw_swapping(const void *place, u32 size, u32 compares, u64 expected, u64 wanted) {
    if (!execution.replaying || !in_arena(u64(place))) return;
    Word *word = word_at(u64(place), size);
    if (!word) return;
    u64 found = held_at(word->address, word->size);
    word->spoilt |= size != word->size || found != word->left;
    word->digest += mix(mix(mix(compares + 1) + expected) + wanted);
    word->left = !compares || found == expected ? wanted : found;
}
