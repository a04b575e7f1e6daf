// Two players' views, a minimap and a line of text, in an SDL window.
#include <qianli/qianli.h>
#include <qianli/sdl.h>

int main(void)
{
    return 0;
}
