// Converts an angle to a unit vector, with the same result on every machine.
#include <skirmish/math.h>

// libm's sine differs between systems; this Taylor series does not.
SkVec2 sk_heading(float degrees) {
    const double quarters = floor((double)degrees / 90 + 0.5);
    const double angle = ((double)degrees - 90 * quarters) * (M_PI / 180);
    double sine = 1, cosine = 1;
    for (int power = 14; power >= 2; power -= 2) {
        sine = 1 - sine * angle * angle / (power * (power + 1));
        cosine = 1 - cosine * angle * angle / (power * (power - 1));
    }
    SkVec2 heading = {(float)cosine, (float)(sine * angle)};
    for (int turns = (int)(quarters - 4 * floor(quarters / 4)); turns > 0; turns--) {
        heading = sk_right_of(heading);
    }
    return heading;
}
