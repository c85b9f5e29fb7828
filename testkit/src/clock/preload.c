/* Loaded into the server before it starts. It answers the two calls by which the server asks for the
 * date. The monotonic clock stays real, so the server's own timers keep running. */

#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* The file `clock`. The test fills the slot that is not in use and then flips `current`, so the server
 * never sees half of a write. */
struct clock_file {
    int64_t microseconds[2];
    uint8_t current;
};

static struct clock_file *file;

__attribute__((constructor)) static void map_file(void) {
    int descriptor = open("clock", O_RDONLY);
    if (descriptor < 0) return;
    void *mapped = mmap(NULL, sizeof *file, PROT_READ, MAP_SHARED, descriptor, 0);
    if (mapped != MAP_FAILED) file = mapped;
    close(descriptor);
}

static int64_t now(void) {
    if (file) return file->microseconds[__atomic_load_n(&file->current, __ATOMIC_ACQUIRE)];

    /* Another library, such as the allocator, may ask before the file is mapped. */
    struct timespec real;
    clock_gettime(CLOCK_REALTIME, &real);
    return (int64_t)real.tv_sec * 1000000 + real.tv_nsec / 1000;
}

static int held_gettimeofday(struct timeval *date, void *zone) {
    int64_t microseconds = now();
    if (date) *date = (struct timeval){microseconds / 1000000, microseconds % 1000000};
    if (zone) *(struct timezone *)zone = (struct timezone){0, 0};
    return 0;
}

static time_t held_time(time_t *copy) {
    time_t seconds = now() / 1000000;
    if (copy) *copy = seconds;
    return seconds;
}

#ifdef __APPLE__
/* macOS replaces a function only if this table pairs it with its replacement. */
__attribute__((used, section("__DATA,__interpose"))) static const void *replacements[][2] = {
    {(const void *)held_gettimeofday, (const void *)gettimeofday},
    {(const void *)held_time, (const void *)time},
};
#else
__typeof__(gettimeofday) gettimeofday __attribute__((alias("held_gettimeofday")));
__typeof__(time) time __attribute__((alias("held_time")));
#endif
