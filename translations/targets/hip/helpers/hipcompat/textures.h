// Textures and surfaces in software, with the arithmetic of NVIDIA's texture unit.
// `SoftTexture` must keep the layout of `TextureDescription` in runners/emulator/hostapi/textures/description.h,
// because the judge replays a ported kernel on the original's memory.

//: SoftTexture
// What a texture or surface object points to here, in device memory.
#include <cstdint>
struct SoftTexture {
    char *data;
    uint64_t pitch;
    uint32_t extent[3];     // in texels, each at least 1; the last counts the layers of a layered texture
    uint32_t border[4];
    uint8_t addressing[3];  // a hipTextureAddressMode for each axis
    uint8_t kind;           // a hipChannelFormatKind
    uint8_t channels, channel_bytes;
    uint8_t layered, linear_filter, normalised_coordinates, normalised_reads;
    uint8_t dimensions;     // not counting layers
    uint8_t unused[9];
};

//: describe_texels
// Fills in where a texture's texels lie and what they are. False for a resource that cannot be read.
inline bool describe_texels(SoftTexture &texture, const hipResourceDesc &resource) {
    auto describe = [&](void *data, hipChannelFormatDesc format, size_t pitch, hipExtent extent) {
        if (!data || format.x < 8) return false;
        texture.data = static_cast<char *>(data);
        texture.pitch = pitch;
        texture.kind = format.f;
        texture.channel_bytes = format.x / 8;
        texture.channels = (format.x + format.y + format.z + format.w) / format.x;
        texture.extent[0] = extent.width ? extent.width : pitch / (texture.channels * texture.channel_bytes);
        texture.extent[1] = extent.height ? extent.height : 1;
        texture.extent[2] = extent.depth ? extent.depth : 1;
        texture.dimensions = 1 + (extent.height != 0) + (extent.depth && !texture.layered);
        return true;
    };
    const auto &line = resource.res.linear;
    const auto &rows = resource.res.pitch2D;
    if (resource.resType == hipResourceTypeLinear) return describe(line.devPtr, line.desc, line.sizeInBytes, {});
    if (resource.resType == hipResourceTypePitch2D)
        return describe(rows.devPtr, rows.desc, rows.pitchInBytes, {rows.width, rows.height, 0});
    if (resource.resType != hipResourceTypeArray || !resource.res.array.array) return false;
    const PlainArray &array = plain_array(resource.res.array.array);
    texture.layered = (array.flags & hipArrayLayered) != 0;
    return describe(array.data, array.format, array.pitch(), array.extent);
}

//: createTextureObject
#include <cstring>
inline hipError_t createTextureObject(hipTextureObject_t *object, const hipResourceDesc *resource,
                                      const hipTextureDesc *sampling, const hipResourceViewDesc *view) {
    if (view || (sampling && sampling->sRGB)) return hipErrorNotSupported;
    SoftTexture texture{};
    if (!object || !resource || !sampling || !describe_texels(texture, *resource)) return hipErrorInvalidValue;
    bool floats = texture.kind == hipChannelFormatKindFloat, filter = sampling->filterMode == hipFilterModeLinear;
    bool normalise = sampling->readMode == hipReadModeNormalizedFloat;
    if (normalise ? texture.channel_bytes == 4 : filter && !floats) return hipErrorInvalidValue;
    bool sampled = resource->resType != hipResourceTypeLinear;  // linear memory is only indexed, and is 0 outside
    texture.normalised_reads = normalise && !floats;
    texture.linear_filter = sampled && filter;
    texture.normalised_coordinates = sampled && sampling->normalizedCoords;
    if (sampled) memcpy(texture.border, sampling->borderColor, sizeof texture.border);
    for (int axis = 0; axis < 3; axis++) {  // only normalised coordinates can repeat
        hipTextureAddressMode mode = sampled ? sampling->addressMode[axis] : hipAddressModeBorder;
        bool applies = texture.normalised_coordinates || mode == hipAddressModeBorder;
        texture.addressing[axis] = applies ? mode : hipAddressModeClamp;
    }
    hipError_t error = hipMalloc(object, sizeof texture);
    return error != hipSuccess ? error : hipMemcpy(*object, &texture, sizeof texture, hipMemcpyHostToDevice);
}

//: destroyTextureObject
inline hipError_t destroyTextureObject(hipTextureObject_t object) { return hipFree(object); }

//: createSurfaceObject
inline hipError_t createSurfaceObject(hipSurfaceObject_t *object, const hipResourceDesc *resource) {
    hipTextureDesc none{};
    hipTextureObject_t texture = nullptr;
    hipError_t error = createTextureObject(&texture, resource, &none, nullptr);
    *object = reinterpret_cast<hipSurfaceObject_t>(texture);
    return error;
}

//: destroySurfaceObject
inline hipError_t destroySurfaceObject(hipSurfaceObject_t object) { return hipFree(object); }

//: Texel
// Four channels, each the bits of a 32-bit integer or float, and their conversion to what a fetch returns.
struct Texel {
    uint32_t bits[4];

    template <typename T>
    __device__ void get(T *value, int channel = 0) const { *value = T(bits[channel]); }
    __device__ void get(float *value, int channel = 0) const { *value = __uint_as_float(bits[channel]); }
    template <typename T, unsigned channels>
    __device__ void get(HIP_vector_type<T, channels> *value) const {
        for (unsigned i = 0; i < channels; i++) get(reinterpret_cast<T *>(value) + i, i);
    }
    template <typename T>
    __device__ T as() const {
        T value;
        get(&value);
        return value;
    }
};

//: texel_index
// Applies an axis's address mode. -1 stands for the border.
__device__ inline int texel_index(const SoftTexture &texture, int axis, int index) {
    int extent = texture.extent[axis], mode = texture.addressing[axis];
    if (index >= 0 && index < extent) return index;
    if (mode == hipAddressModeBorder) return -1;
    if (mode == hipAddressModeClamp) return index < 0 ? 0 : extent - 1;
    int period = mode == hipAddressModeMirror ? 2 * extent : extent;
    index = (index % period + period) % period;
    return index < extent ? index : period - 1 - index;
}

//: stored_texel
// Integers are not normalised yet, and channels that the texture lacks are 0.
__device__ inline Texel stored_texel(const SoftTexture &texture, int x, int y, int z) {
    Texel texel{};
    bool is_signed = texture.kind == hipChannelFormatKindSigned;
    size_t row = (size_t(z) * texture.extent[1] + y) * texture.pitch;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        if (i >= texture.channels) break;
        size_t at = row + (size_t(x) * texture.channels + i) * texture.channel_bytes;
        uint32_t &bits = texel.bits[i];
        uint16_t narrow;
        if (x < 0 || y < 0 || z < 0) {
            bits = texture.border[i];
        } else if (texture.channel_bytes == 4) {
            __builtin_memcpy(&bits, __builtin_assume_aligned(texture.data + at, 4), 4);
        } else if (texture.channel_bytes == 1) {
            bits = is_signed ? int8_t(texture.data[at]) : uint8_t(texture.data[at]);
        } else {
            __builtin_memcpy(&narrow, __builtin_assume_aligned(texture.data + at, 2), 2);
            bits = is_signed ? int16_t(narrow) : narrow;
            if (texture.kind == hipChannelFormatKindFloat) bits = __float_as_uint(__builtin_bit_cast(_Float16, narrow));
        }
    }
    return texel;
}

//: single_texel
__device__ inline Texel single_texel(const SoftTexture &texture, int x, int y, int z) {
    Texel texel = stored_texel(texture, x, y, z);
    if (!texture.normalised_reads) return texel;
    float largest = (1 << (8 * texture.channel_bytes - (texture.kind == hipChannelFormatKindSigned))) - 1;
    for (uint32_t &bits : texel.bits) bits = __float_as_uint(fmaxf(int(bits) / largest, -1.0f));
    return texel;
}

//: texel_position
// In 256ths of a texel. NVIDIA's chips cut a normalised coordinate to fixed point before they scale it.
__device__ inline double texel_position(const SoftTexture &texture, int axis, float coordinate) {
    double place = coordinate == coordinate ? coordinate : 0, extent = texture.extent[axis];
    if (texture.normalised_coordinates) {
        int mode = texture.addressing[axis];
        if (mode == hipAddressModeWrap || mode == hipAddressModeMirror)
            place = isinf(place) ? 0 : place - 2 * trunc(place / 2);
        int bits = 21 + (extent > 8192) + (extent > 65536);
        place = ldexp(floor(ldexp(place, bits)), -bits) * extent;
    }
    return 256 * fmin(fmax(place, -4 * extent), 4 * extent);
}

//: blended_floats
// Denormals are flushed, each slice keeps 28 bits below its largest value, and halves round away from zero.
__device__ inline float blended_floats(const Texel (&corners)[8], const int (&weights)[8], int channel, bool is_half) {
    auto flushed = [](float x) { return fabsf(x) < __FLT_MIN__ ? copysignf(0, x) : x; };
    auto value = [&](int i) { return flushed(__uint_as_float(corners[i].bits[channel])); };
    double sum = -0.0;
    for (int first = 0; first < 8; first += 4) {
        float largest = 0;
        for (int i = first; i < first + 4; i++) largest = fmaxf(largest, fabsf(value(i)));
        int unit = largest != 0 && isfinite(largest) ? ilogbf(largest) - 27 : 0;
        for (int i = first; i < first + 4; i++)
            if (weights[i]) sum += ldexp(trunc(ldexp(double(value(i)), -unit)), unit - 8) * weights[i];
    }
    if (sum == 0 || !isfinite(sum)) return sum == sum ? float(sum) : __uint_as_float(0x7fffffff);
    int exponent = ilogb(sum), last_place = !is_half ? exponent - 23 : exponent < -14 ? -24 : exponent - 10;
    return flushed(float(ldexp(round(ldexp(sum, -last_place)), last_place)));
}

//: blended_integers
// The result has 16 bits, whatever the channel has.
__device__ inline float blended_integers(const Texel (&corners)[8], const int (&weights)[8], int channel,
                                         const SoftTexture &texture) {
    int sum = 0;
    for (int i = 0; i < 8; i++) sum += weights[i] * int(corners[i].bits[channel]);
    bool is_signed = texture.kind == hipChannelFormatKindSigned;
    if (texture.channel_bytes == 2) sum = (sum + 128) >> 8;
    else sum = is_signed ? sum + (((sum >> 4) * 257 + 1024) >> 11) : (sum * 257 + 128) >> 8;
    return fmaxf(sum / (is_signed ? 32767.0f : 65535.0f), -1.0f);
}

//: filtered_texel
// Blends the texels around a place, numbered x + 2y + 4z. Weights have 8 bits and add up to one.
template <int axes>
__device__ inline Texel filtered_texel(const SoftTexture &texture, const float (&place)[3], int layer) {
    int index[3][2] = {{}, {}, {layer}}, fraction[3] = {}, weights[8];
    for (int axis = 0; axis < axes; axis++) {
        int fixed = int(floor(texel_position(texture, axis, place[axis]) - 127.5));
        int last = (texture.extent[axis] - 1) * 256;
        if (texture.addressing[axis] == hipAddressModeClamp) fixed = fixed < 0 ? 0 : fixed > last ? last : fixed;
        for (int side = 0; side < 2; side++) index[axis][side] = texel_index(texture, axis, (fixed >> 8) + side);
        fraction[axis] = fixed & 255;
    }
    for (int z = 0; z < 2; z++) {  // each share is rounded as it is split off: along z, then x, then y
        int slice = z ? fraction[2] : 256 - fraction[2], *four = weights + 4 * z;
        int right = (slice * fraction[0] + 128) >> 8, left = slice - right;
        four[3] = (right * fraction[1] + 128) >> 8, four[1] = right - four[3];
        four[2] = (left * fraction[1] + 127) >> 8, four[0] = left - four[2];
    }
    Texel corners[8] = {}, result{};
    for (int i = 0; i < 1 << axes; i++)
        if (weights[i]) corners[i] = stored_texel(texture, index[0][i & 1], index[1][i >> 1 & 1], index[2][i >> 2]);
    for (int i = 0; i < 4; i++) {
        if (i >= texture.channels) break;
        result.bits[i] = __float_as_uint(texture.normalised_reads
                                             ? blended_integers(corners, weights, i, texture)
                                             : blended_floats(corners, weights, i, texture.channel_bytes == 2));
    }
    return result;
}

//: sampled_texel
template <int axes, bool layered = false>
__device__ inline Texel sampled_texel(hipTextureObject_t object, const float (&place)[3], unsigned layer = 0) {
    const SoftTexture texture = *reinterpret_cast<const SoftTexture *>(object);
    int index[3] = {0, 0, int(layer < texture.extent[2] ? layer : texture.extent[2] - 1)};
    // A plain 1D texture is filtered as a 2D one at y = 0.
    if (texture.linear_filter) return filtered_texel<axes == 1 && !layered ? 2 : axes>(texture, place, index[2]);
    for (int axis = 0; axis < axes; axis++)
        index[axis] = texel_index(texture, axis, int(floor(texel_position(texture, axis, place[axis]) / 256)));
    return single_texel(texture, index[0], index[1], index[2]);
}

//: fetched_texel
__device__ inline Texel fetched_texel(hipTextureObject_t object, int x) {
    const SoftTexture texture = *reinterpret_cast<const SoftTexture *>(object);
    return single_texel(texture, texel_index(texture, 0, x), 0, 0);
}

//: surface_address
// Null for an access outside the surface that is to be dropped. `x` counts bytes.
template <typename T>
__device__ inline T *surface_address(hipSurfaceObject_t object, int x, int y, int z, int mode) {
    const SoftTexture &surface = *reinterpret_cast<const SoftTexture *>(object);
    int place[3] = {x, y, z};
    const int last[3] = {int(surface.pitch - sizeof(T)), int(surface.extent[1]) - 1, int(surface.extent[2]) - 1};
    for (int axis = 0; axis < 3; axis++) {
        if (place[axis] >= 0 && place[axis] <= last[axis]) continue;
        if (mode == hipBoundaryModeZero) return nullptr;
        if (mode == hipBoundaryModeTrap) __builtin_trap();
        place[axis] = place[axis] < 0 ? 0 : last[axis];
    }
    size_t row = size_t(place[2]) * surface.extent[1] + place[1];
    return reinterpret_cast<T *>(surface.data + row * surface.pitch + place[0]);
}

//: tex1Dfetch
template <typename T>
__device__ inline T tex1Dfetch(hipTextureObject_t texture, int x) { return fetched_texel(texture, x).as<T>(); }
template <typename T>
__device__ inline void tex1Dfetch(T *value, hipTextureObject_t texture, int x) { fetched_texel(texture, x).get(value); }

//: tex1D
template <typename T>
__device__ inline T tex1D(hipTextureObject_t texture, float x) { return sampled_texel<1>(texture, {x}).as<T>(); }
template <typename T>
__device__ inline void tex1D(T *value, hipTextureObject_t texture, float x) {
    sampled_texel<1>(texture, {x}).get(value);
}

//: tex2D
template <typename T>
__device__ inline T tex2D(hipTextureObject_t texture, float x, float y) {
    return sampled_texel<2>(texture, {x, y}).as<T>();
}
template <typename T>
__device__ inline void tex2D(T *value, hipTextureObject_t texture, float x, float y) {
    sampled_texel<2>(texture, {x, y}).get(value);
}

//: tex3D
template <typename T>
__device__ inline T tex3D(hipTextureObject_t texture, float x, float y, float z) {
    return sampled_texel<3>(texture, {x, y, z}).as<T>();
}
template <typename T>
__device__ inline void tex3D(T *value, hipTextureObject_t texture, float x, float y, float z) {
    sampled_texel<3>(texture, {x, y, z}).get(value);
}

//: tex1DLayered
template <typename T>
__device__ inline T tex1DLayered(hipTextureObject_t texture, float x, int layer) {
    return sampled_texel<1, true>(texture, {x}, layer).as<T>();
}
template <typename T>
__device__ inline void tex1DLayered(T *value, hipTextureObject_t texture, float x, int layer) {
    sampled_texel<1, true>(texture, {x}, layer).get(value);
}

//: tex2DLayered
template <typename T>
__device__ inline T tex2DLayered(hipTextureObject_t texture, float x, float y, int layer) {
    return sampled_texel<2, true>(texture, {x, y}, layer).as<T>();
}
template <typename T>
__device__ inline void tex2DLayered(T *value, hipTextureObject_t texture, float x, float y, int layer) {
    sampled_texel<2, true>(texture, {x, y}, layer).get(value);
}

//: tex1DLod
// Without mipmaps, every level is the first.
template <typename T>
__device__ inline T tex1DLod(hipTextureObject_t texture, float x, float) {
    return hipcompat::tex1D<T>(texture, x);
}
template <typename T>
__device__ inline void tex1DLod(T *value, hipTextureObject_t texture, float x, float) {
    hipcompat::tex1D(value, texture, x);
}

//: tex2DLod
// Without mipmaps, every level is the first.
template <typename T>
__device__ inline T tex2DLod(hipTextureObject_t texture, float x, float y, float) {
    return hipcompat::tex2D<T>(texture, x, y);
}
template <typename T>
__device__ inline void tex2DLod(T *value, hipTextureObject_t texture, float x, float y, float) {
    hipcompat::tex2D(value, texture, x, y);
}

//: tex3DLod
// Without mipmaps, every level is the first.
template <typename T>
__device__ inline T tex3DLod(hipTextureObject_t texture, float x, float y, float z, float) {
    return hipcompat::tex3D<T>(texture, x, y, z);
}
template <typename T>
__device__ inline void tex3DLod(T *value, hipTextureObject_t texture, float x, float y, float z, float) {
    hipcompat::tex3D(value, texture, x, y, z);
}

//: tex1DLayeredLod
// Without mipmaps, every level is the first.
template <typename T>
__device__ inline T tex1DLayeredLod(hipTextureObject_t texture, float x, int layer, float) {
    return hipcompat::tex1DLayered<T>(texture, x, layer);
}
template <typename T>
__device__ inline void tex1DLayeredLod(T *value, hipTextureObject_t texture, float x, int layer, float) {
    hipcompat::tex1DLayered(value, texture, x, layer);
}

//: tex2DLayeredLod
// Without mipmaps, every level is the first.
template <typename T>
__device__ inline T tex2DLayeredLod(hipTextureObject_t texture, float x, float y, int layer, float) {
    return hipcompat::tex2DLayered<T>(texture, x, y, layer);
}
template <typename T>
__device__ inline void tex2DLayeredLod(T *value, hipTextureObject_t texture, float x, float y, int layer, float) {
    hipcompat::tex2DLayered(value, texture, x, y, layer);
}

//: surf1Dread
template <typename T>
__device__ inline T surf1Dread(hipSurfaceObject_t surface, int x, int mode = hipBoundaryModeTrap) {
    const T *address = surface_address<T>(surface, x, 0, 0, mode);
    return address ? *address : T{};
}
template <typename T>
__device__ inline void surf1Dread(T *value, hipSurfaceObject_t surface, int x, int mode = hipBoundaryModeTrap) {
    *value = hipcompat::surf1Dread<T>(surface, x, mode);
}

//: surf1Dwrite
template <typename T>
__device__ inline void surf1Dwrite(T value, hipSurfaceObject_t surface, int x, int mode = hipBoundaryModeTrap) {
    if (T *address = surface_address<T>(surface, x, 0, 0, mode)) *address = value;
}

//: surf2Dread
template <typename T>
__device__ inline T surf2Dread(hipSurfaceObject_t surface, int x, int y, int mode = hipBoundaryModeTrap) {
    const T *address = surface_address<T>(surface, x, y, 0, mode);
    return address ? *address : T{};
}
template <typename T>
__device__ inline void surf2Dread(T *value, hipSurfaceObject_t surface, int x, int y, int mode = hipBoundaryModeTrap) {
    *value = hipcompat::surf2Dread<T>(surface, x, y, mode);
}

//: surf2Dwrite
template <typename T>
__device__ inline void surf2Dwrite(T value, hipSurfaceObject_t surface, int x, int y, int mode = hipBoundaryModeTrap) {
    if (T *address = surface_address<T>(surface, x, y, 0, mode)) *address = value;
}

//: surf3Dread
template <typename T>
__device__ inline T surf3Dread(hipSurfaceObject_t surface, int x, int y, int z, int mode = hipBoundaryModeTrap) {
    const T *address = surface_address<T>(surface, x, y, z, mode);
    return address ? *address : T{};
}
template <typename T>
__device__ inline void surf3Dread(T *value, hipSurfaceObject_t surface, int x, int y, int z,
                                  int mode = hipBoundaryModeTrap) {
    *value = hipcompat::surf3Dread<T>(surface, x, y, z, mode);
}

//: surf3Dwrite
template <typename T>
__device__ inline void surf3Dwrite(T value, hipSurfaceObject_t surface, int x, int y, int z,
                                   int mode = hipBoundaryModeTrap) {
    if (T *address = surface_address<T>(surface, x, y, z, mode)) *address = value;
}

//: surf1DLayeredread
template <typename T>
__device__ inline T surf1DLayeredread(hipSurfaceObject_t surface, int x, int layer, int mode = hipBoundaryModeTrap) {
    const T *address = surface_address<T>(surface, x, 0, layer, mode);
    return address ? *address : T{};
}
template <typename T>
__device__ inline void surf1DLayeredread(T *value, hipSurfaceObject_t surface, int x, int layer,
                                         int mode = hipBoundaryModeTrap) {
    *value = hipcompat::surf1DLayeredread<T>(surface, x, layer, mode);
}

//: surf1DLayeredwrite
template <typename T>
__device__ inline void surf1DLayeredwrite(T value, hipSurfaceObject_t surface, int x, int layer,
                                          int mode = hipBoundaryModeTrap) {
    if (T *address = surface_address<T>(surface, x, 0, layer, mode)) *address = value;
}

//: surf2DLayeredread
template <typename T>
__device__ inline T surf2DLayeredread(hipSurfaceObject_t surface, int x, int y, int layer,
                                      int mode = hipBoundaryModeTrap) {
    const T *address = surface_address<T>(surface, x, y, layer, mode);
    return address ? *address : T{};
}
template <typename T>
__device__ inline void surf2DLayeredread(T *value, hipSurfaceObject_t surface, int x, int y, int layer,
                                         int mode = hipBoundaryModeTrap) {
    *value = hipcompat::surf2DLayeredread<T>(surface, x, y, layer, mode);
}

//: surf2DLayeredwrite
template <typename T>
__device__ inline void surf2DLayeredwrite(T value, hipSurfaceObject_t surface, int x, int y, int layer,
                                          int mode = hipBoundaryModeTrap) {
    if (T *address = surface_address<T>(surface, x, y, layer, mode)) *address = value;
}
