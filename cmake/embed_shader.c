// Build tool: embed_shader NAME SPIRV DEPFILE OUTPUT
//
// Writes a C file that holds a shader's SPIR-V, and asserts that every struct which the shader reads from memory has
// the same member offsets and array stride in C.
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_WORDS = 1 << 22,
    MOST_IDS = 1 << 20,
    HEADER_WORDS = 5,
};

static uint32_t words[MOST_WORDS];
static size_t word_count;

static struct {
    const char *name;
    const uint32_t *member_names; // The first of its OpMemberName instructions, which follow one another.
    bool is_block, is_struct;
    uint32_t stride;
} ids[MOST_IDS];

static const uint32_t *next_instruction(const uint32_t *instruction)
{
    return instruction + (instruction[0] >> SpvWordCountShift);
}

static SpvOp operation(const uint32_t *instruction)
{
    return (SpvOp)(instruction[0] & SpvOpCodeMask);
}

static void index_ids(void)
{
    for (const uint32_t *at = words + HEADER_WORDS; at < words + word_count; at = next_instruction(at)) {
        if (operation(at) == SpvOpName)
            ids[at[1]].name = (const char *)&at[2];
        else if (operation(at) == SpvOpMemberName && at[2] == 0)
            ids[at[1]].member_names = at;
        else if (operation(at) == SpvOpDecorate && at[2] == SpvDecorationBlock)
            ids[at[1]].is_block = true;
        else if (operation(at) == SpvOpDecorate && at[2] == SpvDecorationArrayStride)
            ids[at[1]].stride = at[3];
        else if (operation(at) == SpvOpTypeStruct)
            ids[at[1]].is_struct = true;
    }
}

static void write_layout_checks(FILE *output)
{
    for (const uint32_t *at = words + HEADER_WORDS; at < words + word_count; at = next_instruction(at)) {
        if (operation(at) == SpvOpMemberDecorate && at[3] == SpvDecorationOffset && !ids[at[1]].is_block) {
            const uint32_t *member = ids[at[1]].member_names;
            for (uint32_t i = 0; i < at[2]; i++)
                member = next_instruction(member);
            fprintf(output, "_Static_assert(offsetof(%s, %s) == %u, \"C and GLSL lay this out differently\");\n",
                    ids[at[1]].name, (const char *)&member[3], at[4]);
        }

        bool is_array = operation(at) == SpvOpTypeArray || operation(at) == SpvOpTypeRuntimeArray;
        if (is_array && ids[at[1]].stride && ids[at[2]].is_struct)
            fprintf(output, "_Static_assert(sizeof(%s) == %u, \"C and GLSL size this differently\");\n",
                    ids[at[2]].name, ids[at[1]].stride);
    }
}

// Includes every *_shared.h that the shader did. The depfile is Make's: paths between spaces, with spaces escaped.
static void write_includes(FILE *output, FILE *depfile)
{
    char path[4096];
    size_t length = 0;
    for (int letter = 0; letter != EOF;) {
        letter = fgetc(depfile);
        if (letter != ' ' && letter != '\n' && letter != EOF && length + 1 < sizeof path) {
            path[length++] = (char)(letter == '\\' ? fgetc(depfile) : letter);
            continue;
        }

        path[length] = '\0';
        length = 0;
        const char *within_source = NULL;
        for (const char *found = strstr(path, "/src/"); found; found = strstr(found + 1, "/src/"))
            within_source = found + strlen("/src/");
        if (within_source && strstr(within_source, "_shared.h"))
            fprintf(output, "#include \"%s\"\n", within_source);
    }
}

static void write_shader(FILE *output, const char *name)
{
    uint32_t group_size[2] = {1, 1};
    for (const uint32_t *at = words + HEADER_WORDS; at < words + word_count; at = next_instruction(at))
        if (operation(at) == SpvOpExecutionMode && at[2] == SpvExecutionModeLocalSize)
            memcpy(group_size, &at[3], sizeof group_size);

    fprintf(output, "static const uint32_t code[] = {");
    for (size_t i = 0; i < word_count; i++)
        fprintf(output, "%s%u,", i % 16 ? "" : "\n", words[i]);
    fprintf(output, "};\nconst gpu_shader shader_%s = {\"%s\", code, sizeof code, {%u, %u}};\n", name, name,
            group_size[0], group_size[1]);
}

int main(int count, char **arguments)
{
    if (count != 5)
        return 2;

    FILE *spirv = fopen(arguments[2], "rb");
    FILE *depfile = fopen(arguments[3], "r");
    FILE *output = fopen(arguments[4], "w");
    word_count = spirv ? fread(words, sizeof words[0], MOST_WORDS, spirv) : 0;
    if (!depfile || !output || word_count < HEADER_WORDS || word_count == MOST_WORDS || words[3] > MOST_IDS) {
        fprintf(stderr, "embed_shader: cannot embed %s\n", arguments[2]);
        return 1;
    }

    index_ids();
    fprintf(output, "#include \"gpu/shader.h\"\n");
    write_includes(output, depfile);
    write_layout_checks(output);
    write_shader(output, arguments[1]);
    return fclose(output) != 0;
}
