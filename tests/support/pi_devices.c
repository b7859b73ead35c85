/* A Pi's device files, for the real compiled drivers on a PC. fake_pi.py builds and preloads this.
 *
 * The Pi's own paths lead into the folder $LIFELED_TEST_PI, never to this computer's devices. A transfer
 * takes as long as it would on the wire, and is appended to that folder's `events` as
 *     ["wire", BUS, PIN, START, END, HEX]
 * With $LIFELED_TEST_INSTANT, nothing is logged or waited for, which leaves the drivers' own CPU time.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/spi/spidev.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define REAL(name) ({ static __typeof__(&name) found; found ?: (found = dlsym(RTLD_NEXT, #name)); })
#define STARTS(text, with) (!strncmp(text, with, strlen(with)))

enum kind { OTHER, SPI, PIO, MEMORY, PINS, MAILBOX };
static struct { enum kind kind; char name[16]; uint32_t hertz; uint8_t mode, bits; } files[1024];
static const char *root = "/nonexistent";
static int instant;

__attribute__((constructor)) static void begin(void) {
    root = strdup(getenv("LIFELED_TEST_PI") ?: root);
    instant = getenv("LIFELED_TEST_INSTANT") != NULL;
}

int lifeled_test_devices(void) { return 1; } /* by which a process knows that this is loaded */

/* Files */

static const char *inside(const char *path, char *room) {
    snprintf(room, PATH_MAX, "%s%s", root, path);
    return room;
}

static const char *moved(const char *path, char *room) {
    static const char *const ours[] = {"/proc/cpuinfo", "/proc/device-tree", "/dev/spidev", "/dev/gpiomem",
                                       "/dev/pio", "/dev/mem", "/dev/vcio", "/sys/module/spidev", "/proc/modules",
                                       "/proc/sys/kernel/sched_rt", "/sys/devices/system/cpu/cpu3/cpufreq"};
    for (size_t i = 0; path && i < sizeof ours / sizeof *ours; i++)
        if (STARTS(path, ours[i])) return inside(path, room);
    return path;
}

static enum kind kind_of(int fd) { return fd >= 0 && fd < 1024 ? files[fd].kind : OTHER; }

int open64(const char *path, int flags, ...) {
    char room[PATH_MAX];
    va_list more;
    va_start(more, flags);
    int fd = REAL(open64)(moved(path, room), flags, va_arg(more, int));
    va_end(more);
    if (fd < 0 || fd >= 1024) return fd;
    files[fd].kind = STARTS(path, "/dev/spidev") ? SPI : STARTS(path, "/dev/pio") ? PIO
                   : STARTS(path, "/dev/mem") ? MEMORY : STARTS(path, "/dev/vcio") ? MAILBOX
                   : STARTS(path, "/dev/gpiomem") ? PINS : OTHER;
    if (files[fd].kind == SPI) {
        snprintf(files[fd].name, sizeof files[fd].name, "%s", path + strlen("/dev/"));
        files[fd].hertz = 125000000, files[fd].mode = 0, files[fd].bits = 8; /* as on a Pi */
    }
    return fd;
}
int open(const char *path, int flags, ...) __attribute__((alias("open64")));

FILE *fopen64(const char *path, const char *mode) {
    char room[PATH_MAX];
    return REAL(fopen64)(moved(path, room), mode);
}
FILE *fopen(const char *path, const char *mode) __attribute__((alias("fopen64")));

int access(const char *path, int mode) {
    char room[PATH_MAX];
    return REAL(access)(moved(path, room), mode);
}

int close(int fd) {
    if (kind_of(fd)) files[fd].kind = OTHER;
    return REAL(close)(fd);
}

/* The wire */

static double now(void) {
    struct timespec time;
    REAL(clock_gettime)(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static void wait_until(double end) {
    struct timespec time = {end, (end - (time_t)end) * 1e9};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL) == EINTR) {}
}

static void append(const char *line, size_t size) {
    char room[PATH_MAX];
    int fd = REAL(open64)(inside("/events", room), O_WRONLY | O_APPEND);
    if (REAL(write)(fd, line, size) < 0) perror("events");
    REAL(close)(fd);
}

/* Log a transfer that starts now, and return when it ends. */
static double send_out(const char *bus, int pin, const uint8_t *data, size_t size, double seconds) {
    if (instant) return 0;
    double start = now();
    char *line = malloc(2 * size + 200), *at = line;
    at += sprintf(at, "[\"wire\", \"%s\", %d, %.6f, %.6f, \"", bus, pin, start, start + seconds);
    for (size_t i = 0; i < size; i++) {
        *at++ = "0123456789abcdef"[data[i] >> 4];
        *at++ = "0123456789abcdef"[data[i] & 15];
    }
    at += sprintf(at, "\"]\n");
    append(line, at - line);
    free(line);
    return start + seconds;
}

static int fail(int number) { return errno = number, -1; }

/* One transfer fails for each time that the file broken/write is made. */
static int glitches(void) {
    char room[PATH_MAX];
    return !instant && unlink(inside("/broken/write", room)) == 0;
}

/* SPI: a transfer returns when it is over. */

static int spi_send(int fd, const void *data, size_t size, uint32_t hertz) {
    if (instant) return size;
    size_t most = 4096;
    FILE *stated = fopen("/sys/module/spidev/parameters/bufsiz", "r");
    if (stated && (fscanf(stated, "%zu", &most) != 1 || fclose(stated))) abort();
    if (size > most) return fail(EMSGSIZE);
    if (glitches()) return fail(EIO);
    wait_until(send_out(files[fd].name, 10, data, size, 8.0 * size / (hertz ?: files[fd].hertz)));
    return size;
}

ssize_t write(int fd, const void *data, size_t size) {
    return kind_of(fd) == SPI ? spi_send(fd, data, size, 0) : REAL(write)(fd, data, size);
}

static int spi_control(int fd, uint32_t request, void *argument) {
    struct spi_ioc_transfer *one = argument;
    switch (request) {
    case SPI_IOC_MESSAGE(1): return spi_send(fd, (void *)(uintptr_t)one->tx_buf, one->len, one->speed_hz);
    case SPI_IOC_WR_MODE: return files[fd].mode = *(uint8_t *)argument, 0;
    case SPI_IOC_RD_MODE: return *(uint8_t *)argument = files[fd].mode, 0;
    case SPI_IOC_WR_BITS_PER_WORD: return files[fd].bits = *(uint8_t *)argument, 0;
    case SPI_IOC_RD_BITS_PER_WORD: return *(uint8_t *)argument = files[fd].bits, 0;
    case SPI_IOC_WR_MAX_SPEED_HZ: return files[fd].hertz = *(uint32_t *)argument, 0;
    case SPI_IOC_RD_MAX_SPEED_HZ: return *(uint32_t *)argument = files[fd].hertz, 0;
    }
    return fail(ENOTTY);
}

/* The Pi 5's PIO, as on a new kernel: a transfer waits for the one before, and returns once it is queued. */

enum { CONFIGURE = 0, TRANSFER = 1, CLAIM = 20, PIN_DIRECTIONS = 36, PIN_FUNCTION = 51, MOST_BYTES = 65532 };
enum { DITHER_CYCLE = 4 };
struct refresh { uint8_t *data; size_t size; };
static struct { int pin, buffers, to_log; unsigned count; double free_at; struct refresh next, past[DITHER_CYCLE]; } pio;

/* PioMatter refreshes the panels without end, in pieces. Whole refreshes are logged, until they repeat. */
static void pio_scan(const uint8_t *data, size_t size) {
    const double seconds_a_byte = 1 / (4 * 2.7e6); /* a word for each pixel clock; delays are left out */
    struct refresh *next = &pio.next, *past = &pio.past[pio.count % DITHER_CYCLE];
    pio.free_at = now() + size * seconds_a_byte;
    if (instant) return;
    next->data = realloc(next->data, next->size + size);
    memcpy(next->data + next->size, data, size);
    next->size += size;
    if (size == MOST_BYTES) return;
    if (next->size != past->size || memcmp(next->data, past->data, next->size)) pio.to_log = DITHER_CYCLE;
    if (pio.to_log && pio.to_log--) send_out("hub75", -1, next->data, next->size, next->size * seconds_a_byte);
    free(past->data);
    *past = *next, *next = (struct refresh){0}, pio.count++;
}

static int pio_control(uint32_t request, void *argument) {
    const uint16_t *words = argument;
    const struct { uint16_t machine, direction, size; uint8_t *data; } *transfer = argument;
    const struct { uint16_t machine; uint32_t outputs, mask; } *pins = argument;
    char line[PATH_MAX];
    switch (_IOC_NR(request)) {
    case CLAIM: return REAL(access)(inside("/broken/claim", line), F_OK) ? 0 : fail(EBUSY);
    case CONFIGURE: return pio.buffers = words[3], 0;
    case PIN_FUNCTION: return pio.pin = words[0], 0;
    case PIN_DIRECTIONS:
        if (pio.buffers > 1 && !instant)
            append(line, sprintf(line, pins->outputs & pins->mask ? "[\"claim\", %d, \"PIO\"]\n"
                                 : "[\"release\", %d, %.6f]\n", __builtin_ctz(pins->mask), now()));
        return 0;
    case TRANSFER:
        wait_until(pio.free_at);
        if (glitches()) return fail(EIO);
        if (pio.buffers > 1) pio_scan(transfer->data, transfer->size);
        else pio.free_at = send_out("pio", pio.pin, transfer->data, transfer->size, transfer->size * 10e-6);
    }
    return 0;
}

int ioctl(int fd, unsigned long request, ...) {
    va_list more;
    va_start(more, request);
    void *argument = va_arg(more, void *);
    va_end(more);
    switch (kind_of(fd)) {
    case SPI: return spi_control(fd, request, argument);
    case PIO: return pio_control(request, argument);
    case MAILBOX: return 0; /* so the buffer's size comes back as its handle, and then as its address */
    default: return REAL(ioctl)(fd, request, argument);
    }
}

/* PWM and PCM. rpi_ws281x sleeps or reads the raw clock after each write to a register that it then waits
 * on. The chip takes its turn in those two calls, so no thread has to race the driver. */

static struct { volatile uint32_t *dma, *clocks, *pcm, *gpio; uint8_t *buffer; uint32_t address; double end; } chip;

void *mmap64(void *at, size_t size, int protection, int flags, int fd, off64_t offset) {
    if (kind_of(fd) == PINS) offset = 0; /* that device has one page, whatever is asked for */
    if (kind_of(fd) != MEMORY) return REAL(mmap64)(at, size, protection, flags, fd, offset);
    void *block = REAL(mmap64)(NULL, size, protection, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (offset < 0x20000000) chip.buffer = block, chip.address = offset;
    else if ((offset & 0xffffff) == 0x007000) chip.dma = (uint32_t *)block + 0xa00 / 4; /* channel 10 */
    else if ((offset & 0xffffff) == 0x101000) chip.clocks = block;
    else if ((offset & 0xffffff) == 0x200000) chip.gpio = block;
    else if ((offset & 0xffffff) == 0x203000) chip.pcm = block;
    return block;
}
void *mmap(void *at, size_t size, int protection, int flags, int fd, off_t offset) {
    return mmap64(at, size, protection, flags, fd, offset);
}

int munmap(void *at, size_t size) {
    if (at == chip.clocks) chip.clocks = NULL; /* the driver is closing, so the chip takes no more turns */
    return REAL(munmap)(at, size);
}

static void start_dma(void) {
    const uint32_t *control = (uint32_t *)(chip.buffer + chip.dma[1] - chip.address);
    int pin = 0;
    while ((chip.gpio[pin / 10] >> pin % 10 * 3 & 7) < 2) pin++; /* the one with an alternate function */
    int channels = chip.pcm ? 1 : 2;
    chip.end = send_out(chip.pcm ? "pcm" : "pwm", pin, chip.buffer + control[1] - chip.address, control[3],
                        8.0 * control[3] / channels / 2.4e6);
}

static void chip_turn(void) {
    enum { ENABLED = 1 << 4, BUSY = 1 << 7, FIFO_EMPTY = 1 << 21, ACTIVE = 1 };
    if (!chip.dma || !chip.clocks) return;
    for (int at = 0x98 / 4; at <= 0xa0 / 4; at += 2)
        if (chip.clocks[at] & ENABLED) chip.clocks[at] |= BUSY;
    if (chip.pcm) chip.pcm[0] |= FIFO_EMPTY;
    if (chip.dma[0] & ACTIVE && !chip.end) start_dma();
    if (now() >= chip.end) chip.dma[0] &= ~ACTIVE, chip.end = 0;
}

int usleep(useconds_t microseconds) {
    chip_turn();
    return instant ? 0 : REAL(usleep)(microseconds);
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    if (clock == CLOCK_MONOTONIC_RAW) chip_turn();
    return REAL(clock_gettime)(clock, time);
}
