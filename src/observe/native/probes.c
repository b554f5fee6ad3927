/* The probes for C and C++. `assembly.rs` points the compiler's calls here, and `record.rs`
 * describes the record. Like the fork server, this calls the kernel through `syscall` alone. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { HEADER = 1, BLOCK, COMPARISON, TEXTS, ARITHMETIC, INDEX };
enum { LESS, EQUAL, GREATER };
enum { SLOT_BITS = 13, SLOTS = 1 << SLOT_BITS, MOST_CELLS = SLOTS / 2, TEXT_CELLS = 3 };
enum { BYTES_PER_STEP = 8, MOST_CASES = 32, NANOS_PER_MICRO = 1000 };

struct cell {
    int64_t kind, site, counts[3], left, right;
};

/* libstdc++'s std::string begins like this. */
struct string {
    const char *chars;
    size_t length;
};

/* Where the linker puts the program's global variables. */
extern char __data_start[] __attribute__((weak));
extern char _end[] __attribute__((weak));

static const uint32_t GOLDEN_RATIO = 0x9e3779b1U;
static struct cell cells[MOST_CELLS];
static uint32_t used_cells = 1;
/* A hash table of places in `cells`. */
static uint16_t slots[SLOTS];
static int64_t steps;
static int64_t most_steps = INT64_MAX;
static int overflowed;
static uint32_t last_block;
static long record_file = -1;

void counterex_block(void);

/* The same in every run, wherever the program is loaded. */
#define CALLER ((uint32_t)((uintptr_t)__builtin_return_address(0) - (uintptr_t)counterex_block))
/* A library function is a site of its own for each of the user's blocks that calls it. */
#define SITE (CALLER * GOLDEN_RATIO + last_block)

static void write_record(void) {
    const struct cell header = {HEADER, steps, {steps > most_steps, overflowed, 0}, 0, 0};
    cells[0] = header;
    syscall(SYS_pwrite64, record_file, cells, used_cells * sizeof(struct cell), 0L);
}

void counterex_exit(int status) {
    write_record();
    syscall(SYS_exit_group, status);
}

static void on_crash(int number) {
    write_record();
    (void)raise(number);
}

/* This runs before the fork server, and so once for all cases. */
__attribute__((constructor(99))) static void watch_for_crashes(void) {
    const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    const struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_RESETHAND};
    for (size_t at = 0; at < sizeof crashes / sizeof *crashes; at++) {
        sigaction(crashes[at], &action, NULL);
    }
}

/* This runs after it, and before the program's own constructors. */
__attribute__((constructor(101))) static void begin(void) {
    record_file = syscall(SYS_openat, AT_FDCWD, ".observation", O_RDWR);
    syscall(SYS_read, record_file, &most_steps, sizeof most_steps);
}

__attribute__((destructor(101))) static void end(void) { write_record(); }

/* When there is no room, what is noted goes to a cell that nobody reads. */
static inline struct cell *cell_of(int kind, uint32_t site) {
    static struct cell spare[TEXT_CELLS];
    uint32_t slot = site * GOLDEN_RATIO >> (32 - SLOT_BITS);
    for (; slots[slot] != 0; slot = (slot + 1) % SLOTS) {
        struct cell *cell = &cells[slots[slot]];
        if (cell->site == site && cell->kind == kind) {
            return cell;
        }
    }
    const uint32_t first = used_cells;
    if (first + TEXT_CELLS > MOST_CELLS) {
        return spare;
    }
    used_cells = first + (kind == TEXTS ? TEXT_CELLS : 1);
    slots[slot] = first;
    cells[first].kind = kind;
    cells[first].site = site;
    return &cells[first];
}

static inline void take_steps(size_t count) {
    steps += (int64_t)count;
    if (steps > most_steps) {
        counterex_exit(0);
    }
}

void counterex_step(void) { take_steps(1); }

void counterex_block(void) {
    last_block = CALLER;
    cell_of(BLOCK, last_block)->counts[0]++;
    take_steps(1);
}

static inline uint64_t gap(int64_t left, int64_t right) {
    return left < right ? (uint64_t)right - (uint64_t)left : (uint64_t)left - (uint64_t)right;
}

static inline void compare(uint32_t site, int64_t left, int64_t right) {
    struct cell *cell = cell_of(COMPARISON, site);
    cell->counts[(left >= right) + (left > right)]++;
    /* Less one, no gap at all is the widest. */
    if (gap(left, right) - 1 < gap(cell->left, cell->right) - 1) {
        cell->left = left;
        cell->right = right;
    }
}

static int64_t whole(double value) {
    const double limit = 9e18;
    return value > -limit && value < limit ? (int64_t)value : INT64_MAX;
}

/* The compiler does not say whether the sides are signed. Most are. */
void counterex_cmp1(uint8_t left, uint8_t right) { compare(SITE, left, right); }
void counterex_cmp2(uint16_t left, uint16_t right) { compare(SITE, (int16_t)left, (int16_t)right); }
void counterex_cmp4(int32_t left, int32_t right) { compare(SITE, left, right); }
void counterex_cmp8(int64_t left, int64_t right) { compare(SITE, left, right); }
void counterex_cmpf(float left, float right) { compare(SITE, whole(left), whole(right)); }
void counterex_cmpd(double left, double right) { compare(SITE, whole(left), whole(right)); }

/* `cases` starts with their number and their width. */
void counterex_switch(int64_t value, const int64_t *cases) {
    for (uint32_t at = 0; at < cases[0] && at < MOST_CASES; at++) {
        compare(SITE + at, value, cases[2 + at]);
    }
}

static inline struct cell *note_peak(int kind, uint32_t site, uint64_t value) {
    struct cell *cell = cell_of(kind, site);
    if (value > (uint64_t)cell->counts[0]) {
        cell->counts[0] = value > INT64_MAX ? INT64_MAX : (int64_t)value;
    }
    return cell;
}

/* Other memory lies elsewhere in each run. */
void counterex_access(uintptr_t address) {
    if (address >= (uintptr_t)__data_start && address < (uintptr_t)_end) {
        note_peak(INDEX, SITE, address - (uintptr_t)__data_start);
    }
}

/* These wrap around, as the plain build most likely does. */
#define ARITHMETIC_PROBE(name, type, operation)                                                    \
    type counterex_##name(type left, type right) {                                                 \
        type result = 0;                                                                           \
        const int wrapped = operation(left, right, &result);                                       \
        overflowed |= wrapped;                                                                     \
        struct cell *cell = note_peak(ARITHMETIC, SITE, wrapped ? INT64_MAX : gap(result, 0));     \
        cell->counts[1] = sizeof(type) == sizeof(int32_t) ? INT32_MAX : INT64_MAX;                 \
        return result;                                                                             \
    }
ARITHMETIC_PROBE(add_int, int32_t, __builtin_add_overflow)
ARITHMETIC_PROBE(subtract_int, int32_t, __builtin_sub_overflow)
ARITHMETIC_PROBE(multiply_int, int32_t, __builtin_mul_overflow)
ARITHMETIC_PROBE(add_long, int64_t, __builtin_add_overflow)
ARITHMETIC_PROBE(subtract_long, int64_t, __builtin_sub_overflow)
ARITHMETIC_PROBE(multiply_long, int64_t, __builtin_mul_overflow)

static int64_t keep_text(struct cell *cell, struct string text) {
    const size_t length = text.length < sizeof *cell ? text.length : sizeof *cell;
    memcpy(cell, text.chars, length);
    return (int64_t)length;
}

static void note_texts(uint32_t site, struct string left, struct string right, int matched) {
    struct cell *cell = cell_of(TEXTS, site);
    cell->counts[matched ? EQUAL : LESS]++;
    if (!matched) {
        cell->left = keep_text(cell + 1, left);
        cell->right = keep_text(cell + 2, right);
    }
}

static int compare_texts(uint32_t site, struct string left, struct string right) {
    const size_t common = left.length < right.length ? left.length : right.length;
    int order = memcmp(left.chars, right.chars, common);
    if (order == 0) {
        order = (left.length > right.length) - (left.length < right.length);
        take_steps(common / BYTES_PER_STEP);
    }
    note_texts(site, left, right, order == 0);
    return order;
}

static size_t find(uint32_t site, struct string text, struct string word, size_t from) {
    if (from > text.length) {
        return SIZE_MAX;
    }
    const char *found = memmem(text.chars + from, text.length - from, word.chars, word.length);
    const size_t stop = found == NULL ? text.length : (size_t)(found - text.chars);
    note_texts(site, text, word, found != NULL);
    take_steps((stop - from) / BYTES_PER_STEP);
    return found == NULL ? SIZE_MAX : stop;
}

static struct string string_of(const char *chars, size_t length) {
    const struct string string = {chars, length};
    return string;
}

static struct string terminated(const char *chars) { return string_of(chars, strlen(chars)); }

int counterex_memcmp(const char *left, const char *right, size_t length) {
    return compare_texts(SITE, string_of(left, length), string_of(right, length));
}

int counterex_strcmp(const char *left, const char *right) {
    return compare_texts(SITE, terminated(left), terminated(right));
}

int counterex_strncmp(const char *left, const char *right, size_t most) {
    return compare_texts(SITE, string_of(left, strnlen(left, most)),
                         string_of(right, strnlen(right, most)));
}

const char *counterex_strstr(const char *text, const char *word) {
    const size_t at = find(SITE, terminated(text), terminated(word), 0);
    return at == SIZE_MAX ? NULL : text + at;
}

int counterex_compare_chars(const struct string *left, const char *right) {
    return compare_texts(SITE, *left, terminated(right));
}

int counterex_compare_string(const struct string *left, const struct string *right) {
    return compare_texts(SITE, *left, *right);
}

size_t counterex_find_chars(const struct string *text, const char *word, size_t from) {
    return find(SITE, *text, terminated(word), from);
}

size_t counterex_find_string(const struct string *text, const struct string *word, size_t from) {
    return find(SITE, *text, *word, from);
}

size_t counterex_strlen(const char *chars) {
    const size_t length = strlen(chars);
    take_steps(length / BYTES_PER_STEP);
    return length;
}

/* Clearing a full-size array is quick for its length, and must not use up a small input's steps. */
void *counterex_memset(void *start, int byte, size_t length) {
    take_steps(length / BYTES_PER_STEP / BYTES_PER_STEP / BYTES_PER_STEP);
    return memset(start, byte, length);
}

void *counterex_memmove(void *to, const void *from, size_t length) {
    take_steps(length / BYTES_PER_STEP);
    return memmove(to, from, length);
}

/* Clocks count steps and chance is fixed, so that one input always shows the same. */
int64_t counterex_nanoseconds(void) { return steps; }
long counterex_clock(void) { return steps / NANOS_PER_MICRO; }

long counterex_time(long *copy) {
    const long seconds = 1 + steps / NANOS_PER_MICRO / NANOS_PER_MICRO / NANOS_PER_MICRO;
    if (copy != NULL) {
        *copy = seconds;
    }
    return seconds;
}

uint32_t counterex_random(void) { return (uint32_t)++steps * GOLDEN_RATIO; }
