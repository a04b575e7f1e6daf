// What stands in the sky's place, for a still with a transparent background.
#ifndef SHADING_MATTE_SHARED_H
#define SHADING_MATTE_SHARED_H

#define MATTE_NONE 0u
#define MATTE_BLACK 1u
#define MATTE_WHITE 2u // As bright as the view's exposure shows as 1.

#define MATTE_RADIANCE(screen, view) ((screen) == MATTE_WHITE ? 1 / (view).exposure.at[0].next : 0)

#endif
