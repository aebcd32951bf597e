// tex, suld and sust.
#pragma once

#include "types.h"

namespace cw::ptx {

struct Texel {
    u32 channels[4];
};

inline Texel sample_texture(u64 texture, u32 dimensions, s32 layer, f32 x, f32 y = 0, f32 z = 0) {
    const f32 coordinates[] = {x, y, z};
    Texel texel{};
    cw_texture_sample(texture, dimensions, coordinates, layer, texel.channels);
    return texel;
}

inline Texel fetch_texture(u64 texture, s32 x, s32 y = 0, s32 z = 0) {
    const s32 coordinates[] = {x, y, z};
    Texel texel{};
    cw_texture_fetch(texture, coordinates, texel.channels);
    return texel;
}

enum SurfaceBoundary { kTrap, kZero, kClamp };

// Null outside the surface, where loads give zero and stores do nothing.
inline char *in_surface(u64 surface, SurfaceBoundary boundary, u32 size, u32 access, s32 x, s32 y = 0, s32 z = 0) {
    s32 coordinates[] = {x, y, z};
    if (boundary == kClamp) cw_surface_clamp(surface, coordinates, size);
    u64 address = cw_surface_address(surface, coordinates, size, access);
    if (!address && boundary == kTrap) cw_trap();
    return reinterpret_cast<char *>(address);
}

}  // namespace cw::ptx
