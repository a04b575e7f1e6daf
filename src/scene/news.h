// Tells the host of regions that load and unload. Whatever streams posts a region here, and later withdraws it.
#pragma once

#include "base/pool.h"

#include <qianli/streaming.h>

typedef struct region_notice {
    ql_region_event event;
    uint32_t owner; // The poster's own number for it; NO_INDEX once it is withdrawn.
    bool is_told;
} region_notice;

// A zeroed one is empty.
typedef struct region_news {
    pool notices;
    ARRAY(uint64_t) untold; // Ids of notices, from `first_untold` on. Some are stale.
    uint32_t first_untold;
} region_news;

// The event is LOADED or FAILED. Returns the notice's index; or NO_INDEX, when memory runs out.
uint32_t news_post(region_news *news, ql_region_event event, uint32_t owner);

// Accepts NO_INDEX.
void news_withdraw(region_news *news, uint32_t notice);

// NO_INDEX unless the region is of that kind, and still posted.
uint32_t news_owner(const region_news *news, ql_region region, ql_region_kind kind);

bool news_next(region_news *news, ql_region_event *event);
void news_free(region_news *news);
