// Qianli, a real-time open-world renderer. This header includes the whole API but qianli/glfw.h and qianli/sdl.h.
//
// Units are metres, seconds, degrees, lux, candela and cd/m². Axes are glTF's: +Y is up, and an unrotated camera or
// light looks along -Z. Colours are linear Rec. 709.
//
// A descriptor's zero value is a useful default, and NULL stands for it wherever every field is optional.
// A renderer, with all that is made from it, is used by one thread at a time. Separate renderers are independent.
#ifndef QIANLI_QIANLI_H
#define QIANLI_QIANLI_H

#include <qianli/types.h>
#include <qianli/hooks.h>
#include <qianli/window.h>
#include <qianli/vulkan.h>
#include <qianli/renderer.h>
#include <qianli/settings.h>
#include <qianli/material.h>
#include <qianli/mesh.h>
#include <qianli/shape.h>
#include <qianli/model.h>
#include <qianli/loading.h>
#include <qianli/water.h>
#include <qianli/weather.h>
#include <qianli/world.h>
#include <qianli/object.h>
#include <qianli/node.h>
#include <qianli/triangles.h>
#include <qianli/light.h>
#include <qianli/interior.h>
#include <qianli/probe.h>
#include <qianli/bake.h>
#include <qianli/decal.h>
#include <qianli/particles.h>
#include <qianli/terrain.h>
#include <qianli/plants.h>
#include <qianli/view.h>
#include <qianli/air.h>
#include <qianli/animation.h>
#include <qianli/cloth.h>
#include <qianli/fur.h>
#include <qianli/camera_path.h>
#include <qianli/world_file.h>
#include <qianli/streaming.h>
#include <qianli/query.h>
#include <qianli/cast.h>
#include <qianli/picture.h>
#include <qianli/labels.h>
#include <qianli/shader.h>
#include <qianli/overlay.h>
#include <qianli/debug.h>

#endif
