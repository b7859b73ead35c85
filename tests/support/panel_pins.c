/* The GPIO and PWM registers of a Pi, for hzeller's library on an x86-64 PC. It is preloaded before pi_devices.c.
 *
 * If $LIFELED_TEST_PINS names a file, the two pages are read-only, so that each write to a register traps. The
 * handler carries the write out, and appends the new levels of the pins to that file, whose first word counts them.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, SET = 0x1c, CLEAR = 0x28, PWM_ON = 1, PWM_EMPTY = 2, PWM_PIN = 1 << 18 };
static uint8_t *gpio, *pwm;
static uint32_t *levels, room, pins;

/* The refreshing thread must not get real-time priority on this computer. */
int pthread_setschedparam(pthread_t thread, int policy, const struct sched_param *priority) { return 0; }
int pthread_setaffinity_np(pthread_t thread, size_t size, const cpu_set_t *cores) { return 0; }

static void drive(uint32_t now) {
    if (now != pins && levels[0] < room) levels[levels[0] + 1] = now, levels[0]++;
    pins = now;
}

static void on_write(int number, siginfo_t *fault, void *context) {
    static const int by_number[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                    REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    uint8_t *at = fault->si_addr, *code = (uint8_t *)registers[REG_RIP];
    uint8_t *page = (uint8_t *)((uintptr_t)at & -PAGE);
    if (!page || (page != gpio && page != pwm)) { /* a real crash */
        signal(SIGSEGV, SIG_DFL);
        return;
    }
    /* The registers are volatile, so each write is a 32-bit mov: of a register (89), or of a number (c7). */
    int prefix = *code >> 4 == 4 ? *code++ : 0, operation = *code++, operands = *code++;
    int mode = operands >> 6, base = (operands & 7) == 4 ? *code++ & 7 : operands & 7;
    code += mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
    uint32_t value = registers[by_number[(operands >> 3 & 7) | (prefix & 4) << 1]];
    if (operation == 0xc7) value = *(uint32_t *)code, code += 4;
    else if (operation != 0x89) abort();
    registers[REG_RIP] = (greg_t)code;

    if (at == gpio + SET) drive(pins | value);
    if (at == gpio + CLEAR) drive(pins & ~value);
    if (at == pwm) drive(value & PWM_ON ? pins & ~PWM_PIN : pins | PWM_PIN);
}

void *mmap(void *at, size_t size, int protection, int flags, int fd, off_t offset) {
    __typeof__(&mmap) next = dlsym(RTLD_NEXT, "mmap");
    uint32_t *block = next(at, size, protection, flags, fd, offset);
    if (offset < 0x20000000) return block;
    if ((offset & 0xffffff) == 0x200000) gpio = (uint8_t *)block;
    else if ((offset & 0xffffff) == 0x20c000) pwm = (uint8_t *)block, block[1] = PWM_EMPTY;
    else return block;
    const char *path = getenv("LIFELED_TEST_PINS");
    if (!path) return block;
    int log = open(path, O_RDWR);
    off_t bytes = lseek(log, 0, SEEK_END);
    levels = next(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, log, 0), room = bytes / 4 - 1;
    close(log);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_write, .sa_flags = SA_SIGINFO}, NULL);
    mprotect(block, PAGE, PROT_READ);
    return block;
}
