// qianli devices
#include "cli/commands.h"
#include "cli/report.h"

#include <inttypes.h>

enum {
    MOST_DEVICES = 256
};

static void print_device(const ql_device_info *device)
{
    static const char *const kinds[] = {
        [QL_DEVICE_DISCRETE] = "discrete GPU",
        [QL_DEVICE_INTEGRATED] = "integrated GPU",
        [QL_DEVICE_OTHER] = "other",
        [QL_DEVICE_CPU] = "CPU",
    };
    printf("%" PRIu32 ": %s%s\n", device->index, device->name, device->preferred ? " (default)" : "");
    printf("   %s, %" PRIu64 " MB, %s\n", kinds[device->kind], device->memory_mb, device->driver);
    printf("   %s\n", device->uuid);
    if (!device->capable)
        printf("   Cannot run Qianli. It lacks: %s\n", device->missing);
}

bool command_devices(const command_options *options, ql_error *error)
{
    (void)options;

    static ql_device_info devices[MOST_DEVICES];
    int count = ql_devices_list(devices, MOST_DEVICES, error);
    if (count < 0)
        return false;

    bool any_capable = false;
    for (int i = 0; i < count; i++) {
        print_device(&devices[i]);
        any_capable |= devices[i].capable;
    }

    if (!any_capable)
        return FAIL(error, QL_ERROR_DEVICE,
                    "No device can run Qianli. Install a Vulkan 1.3 driver for your GPU, or run `make` in Qianli's "
                    "source folder, which sets up the CPU driver.");
    return true;
}
