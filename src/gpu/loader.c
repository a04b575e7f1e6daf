// volk, which finds the system's Vulkan loader at run time.
#define VOLK_IMPLEMENTATION
#include <volk.h>
