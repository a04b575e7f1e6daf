#include "scene/news.h"

// A notice is in the queue at most once, so this bounds it.
static bool queue(region_news *news, uint32_t notice)
{
    if (news->untold.count > 2 * news->notices.slots.count) {
        uint32_t kept = 0;
        for (uint32_t i = news->first_untold; i < news->untold.count; i++)
            if (pool_find(&news->notices, news->untold.items[i]) != NO_INDEX)
                news->untold.items[kept++] = news->untold.items[i];
        news->untold.count = kept;
        news->first_untold = 0;
    }
    return ARRAY_PUSH(news->untold, pool_id(&news->notices, notice));
}

uint32_t news_post(region_news *news, ql_region_event event, uint32_t owner)
{
    news->notices.item_size = sizeof(region_notice);
    uint32_t index = pool_add(&news->notices);
    if (index == NO_INDEX)
        return NO_INDEX;

    event.region.id = pool_id(&news->notices, index);
    *(region_notice *)pool_at(&news->notices, index) = (region_notice){event, .owner = owner};
    if (queue(news, index))
        return index;
    pool_release(&news->notices, index);
    return NO_INDEX;
}

void news_withdraw(region_news *news, uint32_t notice)
{
    if (notice == NO_INDEX)
        return;

    region_notice *posted = pool_at(&news->notices, notice);
    bool needs_telling = posted->is_told && posted->event.change == QL_REGION_LOADED;
    posted->event.change = QL_REGION_UNLOADED;
    posted->owner = NO_INDEX;
    if (!needs_telling || !queue(news, notice))
        pool_release(&news->notices, notice);
}

uint32_t news_owner(const region_news *news, ql_region region, ql_region_kind kind)
{
    uint32_t index = pool_find(&news->notices, region.id);
    const region_notice *posted = index == NO_INDEX ? NULL : pool_at(&news->notices, index);
    return posted && posted->event.kind == kind ? posted->owner : NO_INDEX;
}

bool news_next(region_news *news, ql_region_event *event)
{
    while (news->first_untold < news->untold.count) {
        uint32_t index = pool_find(&news->notices, news->untold.items[news->first_untold++]);
        if (index == NO_INDEX)
            continue;

        region_notice *posted = pool_at(&news->notices, index);
        *event = posted->event;
        posted->is_told = true;
        if (event->change == QL_REGION_UNLOADED)
            pool_release(&news->notices, index);
        return true;
    }
    return false;
}

void news_free(region_news *news)
{
    pool_free(&news->notices);
    ARRAY_FREE(news->untold);
}
