// What xdotool cannot do to a window:
//
//     desktop WINDOW shoot FILE.ppm     saves what the X server shows in it
//     desktop WINDOW drop URI           drops a file on it, by the XDND protocol
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Display *display;

static bool shoot(Window window, const char *path)
{
    XWindowAttributes size;
    XGetWindowAttributes(display, window, &size);
    XImage *image = XGetImage(display, window, 0, 0, size.width, size.height, AllPlanes, ZPixmap);
    FILE *file = image ? fopen(path, "wb") : NULL;
    if (!file)
        return false;

    fprintf(file, "P6\n%d %d\n255\n", size.width, size.height);
    for (int i = 0; i < size.width * size.height; i++)
        for (int shift = 16; shift >= 0; shift -= 8)
            fputc((int)(XGetPixel(image, i % size.width, i / size.width) >> shift & 0xff), file);
    return fclose(file) == 0;
}

static Atom atom(const char *name)
{
    return XInternAtom(display, name, False);
}

static void tell(Window target, const char *message, const long words[5])
{
    XEvent event = {.xclient = {ClientMessage, .window = target, .message_type = atom(message), .format = 32}};
    memcpy(event.xclient.data.l, words, sizeof event.xclient.data.l);
    XSendEvent(display, target, False, NoEventMask, &event);
}

static bool drop(Window target, const char *uri)
{
    const long version = 5;
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    tell(target, "XdndEnter", (long[5]){(long)source, version << 24, (long)atom("text/uri-list")});
    tell(target, "XdndDrop", (long[5]){(long)source});

    XEvent event;
    for (XNextEvent(display, &event); event.type != ClientMessage; XNextEvent(display, &event)) {
        const XSelectionRequestEvent *asked = &event.xselectionrequest;
        if (event.type != SelectionRequest)
            continue;

        XChangeProperty(display, asked->requestor, asked->property, asked->target, 8, PropModeReplace,
                        (const unsigned char *)uri, (int)strlen(uri));
        XEvent answer = {.xselection = {SelectionNotify, .requestor = asked->requestor, .selection = asked->selection,
                                        .target = asked->target, .property = asked->property, .time = asked->time}};
        XSendEvent(display, asked->requestor, False, NoEventMask, &answer);
    }
    return event.xclient.message_type == atom("XdndFinished");
}

int main(int count, char **arguments)
{
    display = count == 4 ? XOpenDisplay(NULL) : NULL;
    if (!display)
        return 2;

    Window window = strtoul(arguments[1], NULL, 10);
    return !(strcmp(arguments[2], "shoot") == 0 ? shoot(window, arguments[3]) : drop(window, arguments[3]));
}
