// What a click in the picture does.
#include "viewer/viewer.h"

static const char *name_of(const render_session *session, const ql_hit *hit)
{
    const char *name = session->model.id ? session->contents.nodes[hit->node].name
                                         : ql_world_name(session->world, "objects", hit->object.id);
    return name[0] ? name : "Something with no name";
}

void selection_take_mouse(scene_viewer *viewer)
{
    render_session *session = &viewer->session;
    const mouse_button *left = &viewer->input.buttons[GLFW_MOUSE_BUTTON_LEFT];
    if (!button_was_clicked(left))
        return;

    if (ql_object_exists(session->world, viewer->selected))
        ql_object_set_outline(session->world, viewer->selected, NULL);

    ql_hit hit;
    bool is_met = ql_view_pick(session->view, left->pressed_at, &hit);
    viewer->selected = hit.object;
    if (!is_met)
        return;

    ql_object_set_outline(session->world, hit.object, &(ql_outline){accent_ink, .hidden = 0.3f});
    notice_say(&viewer->notice, "%s, at %.4g, %.4g, %.4g", name_of(session, &hit), hit.point.x, hit.point.y,
               hit.point.z);
    if (left->is_double)
        rig_aim(&viewer->rig, hit.point);
}
