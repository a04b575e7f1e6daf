#!/bin/sh
# Shares a `qianli render --frames` or a `qianli batch` among the tasks of a Slurm job array:
#
#     sbatch --array=0-7 --gres=gpu:1 shards.sbatch batch jobs.jsonl
#
# The array must be 0-N. A task that is preempted is requeued, and goes on where it stopped; after any other failure,
# submit the same command again. QIANLI names the program, if it is not on the path.
#SBATCH --job-name=qianli
#SBATCH --output=qianli-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
set -eu

if [ "${SLURM_ARRAY_TASK_MIN:-}" != 0 ] || [ $((SLURM_ARRAY_TASK_MAX + 1)) != "$SLURM_ARRAY_TASK_COUNT" ]; then
    echo "Submit this with --array=0-N." >&2
    exit 2
fi

# Vulkan lists every GPU of a node, whichever Slurm has granted, so that one is named by its UUID.
device=
if [ -n "${CUDA_VISIBLE_DEVICES:-}" ] && command -v nvidia-smi >/dev/null; then
    device=$(nvidia-smi --id="${CUDA_VISIBLE_DEVICES%%,*}" --query-gpu=uuid --format=csv,noheader)
fi

command=$1
shift
exec "${QIANLI:-qianli}" "$command" ${device:+--device "${device#GPU-}"} --resume \
    --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" "$@"
