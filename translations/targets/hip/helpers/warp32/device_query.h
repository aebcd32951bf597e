//: get_attribute
// As hipDeviceGetAttribute, but the warp size is the one that the kernels work with.
inline hipError_t get_attribute(int *value, hipDeviceAttribute_t attribute, int device) {
  const hipError_t status = hipDeviceGetAttribute(value, attribute, device);
  if (status == hipSuccess && attribute == hipDeviceAttributeWarpSize) *value = size;
  return status;
}

//: size_in
// The `warpSize` of an object that may be the device's properties, or one of the project's own.
template <class Holder> __host__ __device__ constexpr auto size_in(const Holder &holder) { return holder.warpSize; }
__host__ __device__ constexpr int size_in(const hipDeviceProp_t &) { return size; }
