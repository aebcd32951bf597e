// What kernels do with texture and surface objects.
#include "texels.h"

using namespace cw;
using namespace cw::texels;

static void read_texel(const TextureDescription &texture, const long place[3], u32 texel[4]) {
    load(texture, place, texel);
    for (int channel = 0; texture.normalised_reads && channel < 4; channel++)
        texel[channel] = bits_of(fmaxf(float(int(texel[channel])) / largest_value(texture), -1));
}

void cw_texture_sample(u64 address, u32 dimensions, const float coordinates[3], int layer, u32 texel[4]) {
    TextureDescription texture = description_at(address);
    long place[3] = {0, 0, texture.layered ? addressed(u32(layer), texture.extent[2], Addressing::kClamp) : 0};
    if (texture.linear_filter) return filter(texture, dimensions, coordinates, place[2], texel);
    for (u32 axis = 0; axis < dimensions; axis++) {
        long index = floor(position(texture, axis, coordinates[axis]));
        place[axis] = addressed(index, texture.extent[axis], texture.addressing[axis]);
    }
    read_texel(texture, place, texel);
}

void cw_texture_fetch(u64 address, const int coordinates[3], u32 texel[4]) {
    TextureDescription texture = description_at(address);
    long place[3] = {};
    for (u32 axis = 0; axis < 3; axis++)
        if (axis < texture.dimensions || (axis == 2 && texture.layered))
            place[axis] = addressed(coordinates[axis], texture.extent[axis], texture.addressing[axis]);
    read_texel(texture, place, texel);
}

u64 cw_surface_address(u64 address, const int coordinates[3], u32 size, u32 access) {
    TextureDescription surface = description_at(address);
    u32 x = coordinates[0], y = coordinates[1], z = coordinates[2];
    if (surface.layered && surface.dimensions == 1) z += y, y = 0;  // the layer comes second or third
    if (u64(x) + size > surface.pitch || y >= surface.extent[1] || z >= surface.extent[2]) return 0;
    u64 place = address_of(surface, x, y, z);
    check_global(cw_thread(), place, size, access);
    return place;
}

void cw_surface_clamp(u64 address, int coordinates[3], u32 size) {
    TextureDescription surface = description_at(address);
    const bool is_layer_second = surface.layered && surface.dimensions == 1;
    coordinates[0] = addressed(coordinates[0], surface.pitch - size + 1, Addressing::kClamp);
    coordinates[1] = addressed(coordinates[1], surface.extent[is_layer_second ? 2 : 1], Addressing::kClamp);
    coordinates[2] = addressed(coordinates[2], surface.extent[2], Addressing::kClamp);
}
