#include "showcase/world.h"

#include "showcase/cave/cave.h"
#include "showcase/desert.h"
#include "showcase/fleet.h"
#include "showcase/harbour.h"
#include "showcase/homestead/household.h"
#include "showcase/homestead/yard.h"
#include "showcase/lake.h"
#include "showcase/land/land.h"
#include "showcase/meadow.h"
#include "showcase/mist.h"
#include "showcase/snowfield.h"
#include "showcase/tour.h"
#include "showcase/town/town.h"
#include "showcase/waters.h"

static world_cast cast;

world_cast *world_last_cast(void)
{
    return &cast;
}

void world_build(demo_stage *stage, uint32_t size)
{
    cast = (world_cast){0};
    stage_set(stage, "shadows.lamps", "64");
    stage_set(stage, "land.budget_mb", "2560"); // The meadow, all round a camera at 1080p, is coarsened with less.

    soil_kit soils = soils_paint(stage);
    land_build(stage, &soils);

    flora_kit flora;
    flora_make(&flora, stage, &soils);
    town_kit kit;
    town_kit_make(&kit, &flora);
    world_waters waters = waters_build(stage);
    fleet_clear();

    town_build(&kit);
    lake_build(&kit, waters.lake);
    harbour_build(&kit, waters.sea);
    desert_build(&kit);
    cast.pearl = cave_build(stage, &flora);
    meadow_build(&kit);
    snowfield_build(&kit);
    yard_build(&kit);
    flora_sow(&flora);
    mist_raise(stage);
    cast.waters = stage->waters;
    if (size == WORLD_EMPTY)
        return;

    cast.traveller = household_build(stage);
    cast.sky = night_sky_paint(stage);
    tour_plan();
}
