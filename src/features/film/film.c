// The pass that develops a picture.
#include "features/film/film.h"

#include "features/film/film_shared.h"

extern const gpu_shader shader_develop;

void film_develop(graph *frame, view_array views, graph_image color, film_input input, graph_buffer exposures,
                  const graph_image *targets)
{
    graph_pass *pass = graph_compute(frame, &shader_develop);
    graph_read_buffer(pass, exposures);
    for (uint32_t i = 0; i < views.size.z; i++)
        graph_write(pass, targets[i]);
    GRAPH_DISPATCH(pass, views.size, develop_params, .views = views.views, .color = graph_sample(pass, color),
                   .is_exposed = input == FILM_EXPOSED);
}
