// What an instance has from its object: layers, a tint, and parameters for shaders.
#ifndef SCENE_OBJECT_GLSL
#define SCENE_OBJECT_GLSL

#include "scene/scene_shared.h"

uint object_layers(gpu_scene scene, gpu_instance instance)
{
    if ((instance.placement.flags & INSTANCE_OWN_LAYERS) == 0)
        return DEFAULT_LAYERS;
    return scene.side.at[0].objects.at[instance.object_number - 1].layers;
}

// It then belongs to no node.
bool instance_is_particle(gpu_instance instance)
{
    return instance.node_number == 0 && (instance.placement.flags & (INSTANCE_LAND | INSTANCE_SKINNED)) == 0;
}

bool object_has_look(gpu_instance instance)
{
    return (instance.placement.flags & INSTANCE_HAS_LOOK) != 0;
}

// Only for an instance that has one.
gpu_look_pointer object_look(gpu_scene scene, gpu_instance instance)
{
    return SKIP(gpu_look, scene.side.at[0].looks, scene.side.at[0].objects.at[instance.object_number - 1].look);
}

// What ql_object_set_parameter gave; zero until then. `index` is below OBJECT_PARAMETERS.
vec4 object_parameter(gpu_scene scene, gpu_instance instance, uint index)
{
    if (!object_has_look(instance))
        return vec4(0);
    return object_look(scene, instance).at[0].parameters[index];
}

// Only for the material of an instance that is INSTANCE_SHADED.
gpu_shader_inputs_pointer material_shading(gpu_scene scene, uint material)
{
    return SKIP(gpu_shader_inputs, scene.side.at[0].shadings, material);
}

#endif
