// lifeled firmware for the Arduino Uno and Nano: WS2812B LEDs and three buttons behind a serial port.
// The host says how many LEDs there are, so only a change of pins or speed needs a new upload.

#define LED_PIN 6
// Each button connects its pin to ground.
#define FILL_PIN 2
#define PAUSE_PIN 3
#define GLIDER_PIN 4
#define BAUD 500000

// No interrupt is ever enabled, because the LEDs' timing allows none. Everything is polled instead of
// using Serial and millis().

#include "protocol.h"

#if !defined(__AVR_ATmega328P__) || F_CPU != 16000000
#error "This sketch needs an ATmega328P at 16 MHz: an Uno R3, or a classic Nano."
#endif

// Pins 0 to 7 are port D, 8 to 13 port B, and A0 to A5 port C.
#define PORT_OF(pin) (*((pin) < 8 ? &PORTD : (pin) < 14 ? &PORTB : &PORTC))
#define INPUT_OF(pin) (*((pin) < 8 ? &PIND : (pin) < 14 ? &PINB : &PINC))
#define MASK_OF(pin) (1 << ((pin) < 8 ? (pin) : (pin) < 14 ? (pin) - 8 : (pin) - 14))
#define IS_DOWN(pin) (!(INPUT_OF(pin) & MASK_OF(pin)))
#define INLINE static inline __attribute__((always_inline))

constexpr uint32_t PINS_USED = 1UL << LED_PIN | 1UL << FILL_PIN | 1UL << PAUSE_PIN | 1UL << GLIDER_PIN;
static_assert(__builtin_popcountl(PINS_USED & 0xFFFFC) == 4, "Use four different pins, from 2 to 13 or A0 to A5.");
static_assert(FILL_PIN != 13 && PAUSE_PIN != 13 && GLIDER_PIN != 13,
              "Move the button off pin 13: a Nano's own LED holds it low, so it would always read as pressed.");

constexpr uint32_t BAUD_DIVISOR = (F_CPU / 8 + BAUD / 2) / BAUD;
constexpr uint32_t BAUD_PER_MILLE = F_CPU / 8 / BAUD_DIVISOR * 1000 / BAUD;
static_assert(BAUD >= 9600 && BAUD <= 1000000 && BAUD_PER_MILLE > 975 && BAUD_PER_MILLE < 1025,
              "Use a BAUD of 115200, 250000, 500000 or 1000000.");

constexpr uint16_t CAPACITY = 1536;
constexpr uint16_t LATCH_COUNTS = 300 * 2;  // 300 microseconds of timer 1

static uint8_t buffer[CAPACITY];
static Receiver receiver;

// The buttons as they were in each millisecond that the receiver has not yet been told of. The longest
// write to the strip takes about 70.
static uint8_t samples[128];
static uint8_t samples_taken, samples_used;

INLINE uint8_t read_buttons() {
  uint8_t down = 0;
  if (IS_DOWN(FILL_PIN)) down |= 1;
  if (IS_DOWN(PAUSE_PIN)) down |= 2;
  if (IS_DOWN(GLIDER_PIN)) down |= 4;
  return down;
}

INLINE void sample_each_millisecond() {
  if (TIFR2 & _BV(OCF2A)) {
    TIFR2 = _BV(OCF2A);
    samples[samples_taken++ % sizeof samples] = read_buttons();
  }
}

// A bit is 20 cycles: high for 5 (312 ns) if it is 0, for 11 (688 ns) if it is 1. The last bit's low time
// is left to the caller's loop, which must come back within 5 microseconds or old LEDs latch.
INLINE void write_byte(uint8_t byte, uint8_t high, uint8_t low) {
  uint8_t bits = 8;
  asm volatile(
      "1: out %[port], %[high]\n"
      "   rjmp .+0\n"
      "   nop\n"
      "   sbrs %[byte], 7\n"
      "   out %[port], %[low]\n"
      "   lsl %[byte]\n"
      "   dec %[bits]\n"
      "   rjmp .+0\n"
      "   nop\n"
      "   out %[port], %[low]\n"
      "   breq 2f\n"
      "   rjmp .+0\n"
      "   rjmp .+0\n"
      "   nop\n"
      "   rjmp 1b\n"
      "2:\n"
      : [byte] "+&r"(byte), [bits] "+&r"(bits)
      : [port] "I"(_SFR_IO_ADDR(PORT_OF(LED_PIN))), [high] "r"(high), [low] "r"(low));
}

// `indexes` is null for a direct frame, whose colors lie `stride` bytes apart.
static void __attribute__((noinline))
write_strip(const uint8_t *colors, const uint8_t *indexes, uint8_t stride, uint8_t channels, uint16_t leds) {
  const uint8_t low = PORT_OF(LED_PIN), high = low | MASK_OF(LED_PIN);
  while (!(TIFR1 & _BV(TOV1)) && TCNT1 < LATCH_COUNTS) continue;
  do {
    const uint8_t *color = colors;
    if (indexes) color += *indexes++ * channels;
    else colors += stride;
    uint8_t left = channels;
    do write_byte(*color++, high, low);
    while (--left);
    sample_each_millisecond();
  } while (--leds);
  TCNT1 = 0;
  TIFR1 = _BV(TOV1);
}

static void show_frame() {
  const Frame &frame = receiver.frame;
  const uint8_t *indexes = frame.colors ? buffer + frame.colors * frame.channels : nullptr;
  write_strip(buffer, indexes, frame.channels, frame.channels, frame.leds);
}

// After a reset nothing tells how long the strip is, so this covers the longest that a frame can light.
static void go_dark() {
  static const uint8_t black[MOST_CHANNELS] = {};
  write_strip(black, nullptr, 0, MOST_CHANNELS, CAPACITY);
}

static void __attribute__((noinline)) catch_up() {
  do {
    if (receiver_tick(&receiver, samples[samples_used++ % sizeof samples])) go_dark();
  } while (samples_used != samples_taken);
}

void setup() {
  noInterrupts();
  pinMode(LED_PIN, OUTPUT);
  pinMode(FILL_PIN, INPUT_PULLUP);
  pinMode(PAUSE_PIN, INPUT_PULLUP);
  pinMode(GLIDER_PIN, INPUT_PULLUP);

  TCCR1A = 0;  // timer 1 counts half microseconds since the strip was last written
  TCCR1B = _BV(CS11);
  TCCR2A = _BV(WGM21);  // timer 2 raises its flag each millisecond
  TCCR2B = _BV(CS22);
  OCR2A = F_CPU / 64 / 1000 - 1;

  go_dark();
  samples_used = samples_taken;
  receiver_start(&receiver, buffer, CAPACITY, read_buttons());

  UBRR0 = BAUD_DIVISOR - 1;
  UCSR0A = _BV(U2X0);
  UCSR0C = _BV(UCSZ01) | _BV(UCSZ00);
  UCSR0B = _BV(RXEN0) | _BV(TXEN0);
}

// One job each time round, and receiving comes first.
void loop() {
  sample_each_millisecond();
  if (UCSR0A & _BV(RXC0)) {
    if (receiver_take(&receiver, UDR0)) {
      show_frame();
      // Now, or the time spent on the strip would count as a pause in the next frame.
      if (samples_used != samples_taken) catch_up();
    }
  } else if (samples_used != samples_taken) {
    catch_up();
  } else if (UCSR0A & _BV(UDRE0)) {
    int byte = receiver_next_byte(&receiver);
    if (byte != NOTHING_TO_SEND) UDR0 = byte;
  }
}
