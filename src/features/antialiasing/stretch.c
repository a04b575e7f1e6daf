// The pass that enlarges finished pictures.
#include "features/antialiasing/stretch.h"

#include "features/antialiasing/stretch_shared.h"

extern const gpu_shader shader_stretch;

void stretch_pictures(graph *frame, view_array views, const graph_image *pictures, const graph_image *results)
{
    gpu_image *slots;
    gpu_address address = graph_constants_mapped(frame, views.size.z * sizeof *slots, (void **)&slots);
    graph_pass *pass = graph_compute(frame, &shader_stretch);
    for (uint32_t i = 0; slots && i < views.size.z; i++) {
        graph_sample(pass, pictures[i]);
        slots[i] = graph_write(pass, results[i]);
    }

    uint3 size = graph_size(results[0]);
    GRAPH_DISPATCH(pass, ((uint3){size.x, size.y, views.size.z}), stretch_params, .views = views.views,
                   .results = address, .size = {size.x, size.y}, .scale = (float)views.size.y / (float)MAX(size.y, 1));
}
