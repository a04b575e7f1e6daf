// Shares the memory for models among the pieces that are needed: each level of each, in the order of their worth.
#include "frame/stream/streamed.h"

enum {
    TEXELS_PER_PX = 8, // A part may use only an eighth of its texture's width, as in an atlas.

    RANKS_PER_OCTAVE = 8,
    RANKS = 32 * RANKS_PER_OCTAVE,
    MISSED_PX = 32, // A mesh this large that does not fit is worth a warning.
};

typedef struct budget_claim {
    stream_piece *piece;
    uint32_t level;
    uint32_t next; // Of the same rank, plus one.
} budget_claim;

// A hole is worse than a blur: the last mip of what fills the screen is worth a mesh of 16 pixels.
float level_worth(const stream_piece *piece, uint32_t level)
{
    return piece->is_texture ? MIN(piece->px, STREAM_FULL_SCREEN_PX) / (float)(1U << level) : piece->px;
}

static uint32_t needed_level(const stream_piece *piece, float least_px)
{
    if (piece->px == 0 || piece->px < least_px)
        return 0;

    uint32_t level = piece->is_texture ? 0 : piece->top_level;
    while (level < piece->top_level && (float)(COARSEST_SIDE << level) < TEXELS_PER_PX * piece->px)
        level++;
    return level;
}

// Grants each piece all that it needs, and returns the bytes of that.
static uint64_t take_sweep(streamed_model *model, bool is_exact)
{
    uint64_t bytes = 0;
    model->load->renderer->streams.is_stale |= model->next_is_needed && !model->is_needed; // Its regions must hear.
    model->is_needed = model->next_is_needed;
    model->px = model->next_px;
    for (stream_piece *piece = model->stock.pieces; piece < model->stock.pieces + model->stock.piece_count; piece++) {
        // The regions have decided for a model that is all of a piece.
        float leeway = piece->level > 0 && !is_exact ? STREAM_LEEWAY : 1;
        piece->px = MAX(piece->next_px, model->next_px_per_unit * piece->diameter);
        piece->granted_level = needed_level(piece, model->stock.is_split ? model->next_least_px / leeway : 0);
        bytes += piece->bytes[piece->granted_level];
    }
    return bytes;
}

// A counting sort by worth. Without the memory for it, nothing more is loaded.
static void ration(model_streams *streams, uint64_t room_bytes, bool is_exact)
{
    uint32_t firsts[RANKS] = {0};
    streams->claims.count = 0;
    for (uint32_t i = 0; i < streams->models.count; i++) {
        model_stock *stock = &streams->models.items[i]->stock;
        for (stream_piece *piece = stock->pieces; piece < stock->pieces + stock->piece_count; piece++) {
            for (uint32_t level = 1; level <= piece->granted_level; level++) {
                float worth = level_worth(piece, level) * (level <= piece->level && !is_exact ? STREAM_LEEWAY : 1);
                float rank = RANKS / 2.0f - RANKS_PER_OCTAVE * log2f(worth);
                uint32_t *first = &firsts[(uint32_t)CLAMP(rank, 0, RANKS - 1)];
                if (ARRAY_PUSH(streams->claims, (budget_claim){piece, level, *first}))
                    *first = streams->claims.count;
            }
            piece->granted_level = 0;
        }
    }

    for (uint32_t rank = 0; rank < RANKS; rank++) {
        for (uint32_t at = firsts[rank]; at > 0; at = streams->claims.items[at - 1].next) {
            budget_claim claim = streams->claims.items[at - 1];
            uint64_t bytes = claim.piece->bytes[claim.level] - claim.piece->bytes[claim.level - 1];
            if (claim.piece->granted_level + 1 == claim.level && bytes <= room_bytes) {
                claim.piece->granted_level = claim.level;
                room_bytes -= bytes;
            }
        }
    }
}

bool piece_is_due(const ql_renderer *renderer, const stream_piece *piece)
{
    return piece->granted_level > piece->level ||
           (renderer->streams.is_short && piece->granted_level > 0 && piece->granted_level < piece->level);
}

// What makes room comes before all else.
void budget_review(streamed_model *model)
{
    const model_stock *stock = &model->stock;
    model->urgency = !stock->pieces && model->is_needed ? MAX(model->px, FLT_MIN) : 0;
    model->lacks_meshes = false;
    for (const stream_piece *piece = stock->pieces; piece < stock->pieces + stock->piece_count; piece++) {
        if (!piece_is_due(model->load->renderer, piece))
            continue;

        float worth = piece->granted_level < piece->level ? INFINITY : level_worth(piece, piece->level + 1);
        model->urgency = MAX(model->urgency, worth);
        model->lacks_meshes |= !piece->is_texture;
    }
    model->load->renderer->streams.has_work |= model->urgency > 0;
}

static void warn_of_missed(streamed_model *model)
{
    const stream_piece *pieces = model->stock.pieces;
    for (const stream_piece *piece = pieces; !model->has_warned && piece < pieces + model->stock.mesh_piece_count;
         piece++) {
        model->has_warned = piece->px > MISSED_PX && piece->granted_level < needed_level(piece, model->next_least_px);
        if (model->has_warned)
            log_message(&model->load->renderer->log, QL_LOG_WARNING,
                        "%s: it is near enough to be seen, but the budget for models has no room for all of it",
                        model->load->path);
    }
}

void budget_grant(ql_renderer *renderer, bool is_exact)
{
    // A texture and the one that replaces it are both there for a while.
    const uint64_t parts_per_spare = 16;
    model_streams *streams = &renderer->streams;
    uint64_t budget = renderer->loader.budget_bytes;
    uint64_t fixed = renderer->assets.model_bytes - streams->bytes + budget / parts_per_spare;
    uint64_t room = budget ? budget - MIN(fixed, budget) : UINT64_MAX;

    uint64_t needed = 0;
    for (uint32_t i = 0; i < streams->models.count; i++)
        needed += take_sweep(streams->models.items[i], is_exact);
    if (needed > room)
        ration(streams, room, is_exact);

    // Mips that are no longer needed stay while there is room.
    uint64_t held = 0;
    for (uint32_t i = 0; i < streams->models.count; i++) {
        const model_stock *stock = &streams->models.items[i]->stock;
        for (const stream_piece *piece = stock->pieces; piece < stock->pieces + stock->piece_count; piece++)
            held += piece->granted_level ? piece->bytes[MAX(piece->level, piece->granted_level)] : 0;
    }
    streams->is_short = held > room;

    for (uint32_t i = 0; i < streams->models.count; i++) {
        bool lacked_meshes = streams->models.items[i]->lacks_meshes;
        budget_review(streams->models.items[i]);
        streams->is_stale |= lacked_meshes && !streams->models.items[i]->lacks_meshes;
        if (needed > room)
            warn_of_missed(streams->models.items[i]);
    }
}
