/* A circular doubly linked list whose links live inside its items. Reach an item by CONTAINER_OF.
 */
#ifndef LIB_BASE_LIST_H
#define LIB_BASE_LIST_H

#include <stdbool.h>

/* Both the head of a list and an item's place in one. */
struct link {
    struct link *previous, *next;
};

/* Makes an empty list, or a link that is in none. */
static inline void list_init(struct link *link)
{
    link->previous = link->next = link;
}

/* For an item's link: whether it is in no list. */
static inline bool list_is_empty(const struct link *list)
{
    return list->next == list;
}

/* Puts `link` before `place`. Before the head is the end of the list. */
static inline void list_insert(struct link *place, struct link *link)
{
    link->previous = place->previous;
    link->next = place;
    place->previous->next = link;
    place->previous = link;
}

/* Harmless for a link that is in no list. */
static inline void list_remove(struct link *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
    list_init(link);
}

static inline void list_move(struct link *place, struct link *link)
{
    list_remove(link);
    list_insert(place, link);
}

/* Moves the links from `first` to `last` to before `place`, which is not among them. */
static inline void list_move_all(struct link *place, struct link *first, struct link *last)
{
    first->previous->next = last->next;
    last->next->previous = first->previous;
    first->previous = place->previous;
    last->next = place;
    place->previous->next = first;
    place->previous = last;
}

/* The body may remove `link` itself, but no other. */
#define LIST_EACH(name, list)                                                                      \
    for (struct link * (name) = (list)->next, *name##_next = (name)->next; (name) != (list);       \
         (name) = name##_next, name##_next = (name)->next)

#endif
