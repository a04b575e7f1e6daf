// Uploads to bitmaps, and bulk ones to buffers: at once, or a piece at a time.
#include "gpu/internal.h"

// What is left to send, to a bitmap or else to a buffer.
typedef struct gpu_parcel {
    const uint8_t *data;
    gpu_buffer buffer;
    gpu_bitmap *bitmap;
    uint32_t mip, row; // Of texels, or of blocks.
} gpu_parcel;

static bool is_sent(const gpu_parcel *parcel)
{
    return parcel->bitmap ? parcel->mip == parcel->bitmap->desc.mips : parcel->buffer.size == 0;
}

static void finish_bitmap(gpu *device, const gpu_bitmap *bitmap)
{
    record_layout_change(device, device->upload_commands, bitmap, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                         VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

// These return how much they sent, which is 0 only on failure. A bitmap is sent in whole rows.
static uint64_t send_rows(gpu *device, gpu_parcel *parcel, uint64_t most_bytes)
{
    const gpu_bitmap_desc *desc = &parcel->bitmap->desc;
    uint32_t side = desc->format >= GPU_BC1_SRGB ? 4 : 1;
    uint32_t width = MAX(desc->size.x >> parcel->mip, 1);
    uint32_t rows_from = parcel->row * side;
    uint32_t height_left = MAX(desc->size.y >> parcel->mip, 1) - rows_from;
    uint64_t row_bytes = (uint64_t)divide_up(width, side) * gpu_format_bytes(desc->format);
    uint32_t rows = (uint32_t)MIN(MAX(most_bytes / row_bytes, 1), divide_up(height_left, side));

    gpu_buffer staged;
    if (!stage(device, parcel->data, rows * row_bytes, &staged))
        return 0;

    VkBufferImageCopy copy = {.bufferOffset = staged.offset,
                              .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, parcel->mip, 0, 1},
                              .imageOffset.y = (int32_t)rows_from,
                              .imageExtent = {width, MIN(rows * side, height_left), 1}};
    device->vk.vkCmdCopyBufferToImage(device->upload_commands, staged.block->buffer, parcel->bitmap->image,
                                      VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);

    bool ends_mip = rows * side >= height_left;
    parcel->mip += ends_mip;
    parcel->row = ends_mip ? 0 : parcel->row + rows;
    if (is_sent(parcel))
        finish_bitmap(device, parcel->bitmap);
    return staged.size;
}

static uint64_t send_bytes(gpu *device, gpu_parcel *parcel, uint64_t most_bytes)
{
    uint64_t size = MIN(most_bytes, parcel->buffer.size);
    if (!gpu_upload(device, &parcel->buffer, 0, parcel->data, size))
        return 0;

    parcel->buffer = gpu_buffer_slice(&parcel->buffer, size, parcel->buffer.size - size);
    return size;
}

static uint64_t send_parcel(gpu *device, gpu_parcel *parcel, uint64_t most_bytes)
{
    uint64_t sent = 0;
    for (uint64_t piece = 1; piece > 0 && sent < most_bytes && !is_sent(parcel); sent += piece) {
        piece = (parcel->bitmap ? send_rows : send_bytes)(device, parcel, most_bytes - sent);
        parcel->data += piece;
    }
    return sent;
}

static bool post(gpu *device, gpu_parcel parcel)
{
    if (device->shipment)
        return ARRAY_PUSH(device->shipment->parcels, parcel) || gpu_fail(device, QL_ERROR_MEMORY, "out of memory");

    send_parcel(device, &parcel, UINT64_MAX);
    return is_sent(&parcel);
}

bool gpu_bitmap_upload(gpu *device, gpu_bitmap *bitmap, const uint8_t *data)
{
    if (data)
        return post(device, (gpu_parcel){data, .bitmap = bitmap});
    if (!upload_commands(device))
        return false;

    VkImageSubresourceRange whole = bitmap_range(bitmap);
    device->vk.vkCmdClearColorImage(device->upload_commands, bitmap->image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    &(VkClearColorValue){{0, 0, 0, 1}}, 1, &whole);
    finish_bitmap(device, bitmap);
    return true;
}

bool gpu_upload_bulk(gpu *device, const gpu_buffer *buffer, uint64_t offset, const void *data, uint64_t size)
{
    return post(device, (gpu_parcel){data, .buffer = gpu_buffer_slice(buffer, offset, size)});
}

void gpu_shipment_open(gpu *device, gpu_shipment *shipment)
{
    device->shipment = shipment;
}

uint64_t gpu_shipment_send(gpu *device, gpu_shipment *shipment, uint64_t most_bytes)
{
    uint64_t sent = 0;
    while (shipment->parcels.count > 0) {
        gpu_parcel *newest = &shipment->parcels.items[shipment->parcels.count - 1];
        sent += send_parcel(device, newest, most_bytes - MIN(sent, most_bytes));
        if (!is_sent(newest))
            break;
        shipment->parcels.count--;
    }
    return sent;
}
