#error "Abut included its parent's cpu.h in place of its own"
