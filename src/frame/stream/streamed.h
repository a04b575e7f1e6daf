// What the parts of streaming share: the state of one streamed model.
#pragma once

#include "frame/load.h"

// What is loaded stays until it is this many times smaller, or further, than it had to be to load.
#define STREAM_LEEWAY 1.25f

// What looks smaller than this is in no hurry.
#define STREAM_FAR_PX 8

#define STREAM_FULL_SCREEN_PX 2048

typedef enum delivery_phase {
    DELIVERY_IDLE,
    DELIVERY_PREPARING,
    DELIVERY_SENDING, // The only one on the renderer's thread.
    DELIVERY_TIDYING,
} delivery_phase;

// Pieces on their way to the GPU.
typedef struct piece_delivery {
    delivery_phase phase;
    task job;
    ARRAY(struct delivery_item) items;
    uint32_t made_count;
    uint64_t bytes; // Counted in the budget from its start.
    gpu_shipment shipment;
    stock_bulk spent; // For the worker to free.
    bool lacks_memory;
} piece_delivery;

typedef struct streamed_model {
    model_load *load;
    model_stock stock; // It has pieces once the model is described.
    piece_delivery delivery;
    model_extent extent;
    ql_point anchor;                    // The point of the model by which its objects are filed.
    float radius, light_radius, offset; // From the extent; and from the anchor to its middle.
    bool has_extent, has_failed, has_warned;

    // What the last sweep found, and what the present one has.
    bool is_needed, next_is_needed;
    float px, next_px;
    float next_px_per_unit; // In the regions whose parts were not looked at one by one.
    float next_least_px;

    // What the budget has made of that.
    float urgency; // Of the first thing that it waits for; 0 if there is none.
    bool lacks_meshes;
} streamed_model;

// NULL unless it streams.
streamed_model *streamed_model_at(const ql_renderer *renderer, uint32_t model);

// budget.c

// Ends a sweep: gives each piece its level, within the budget.
void budget_grant(ql_renderer *renderer, bool is_exact);

// Works out the model's urgency from its pieces.
void budget_review(streamed_model *model);

// How much a piece's level matters. It is in the pixels that a mesh of the same worth would be across.
float level_worth(const stream_piece *piece, uint32_t level);

// Whether a piece waits for a delivery: a finer one, or, when the budget is short, a coarser.
bool piece_is_due(const ql_renderer *renderer, const stream_piece *piece);

// delivery.c

// Starts on the pieces that matter most, if the budget has room for any. The model has its bulk, and no delivery.
bool delivery_begin(streamed_model *model);
void delivery_advance(streamed_model *model, int64_t *allowance_bytes);

// Both return with it idle.
void delivery_finish(streamed_model *model);
void delivery_cancel(streamed_model *model);

// Frees the model's bulk, on a worker. It has no delivery.
void delivery_shed_bulk(streamed_model *model);

// Takes a piece back to level 0, at once.
void piece_drop(streamed_model *model, stream_piece *piece);
