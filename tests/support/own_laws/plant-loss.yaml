format: 1
id: plant-loss
title: Гибель растения
written_by: model
acts: [8001-ФЗ]
examples:
  - Гибель редкого растения
  - Кого уведомить о гибели растения?
  - Засохла пальма

stages:
  - id: incident
    title: Есть ли гибель
    directive: О том, что стало с растением, из вопроса видно, что
    knowledge:
      cite: [ч. 3.1 ст. 9 8001-ФЗ, п. 1 ст. 2 8001-ФЗ]
    words: 50
    question: Что произошло с растением?
    choices:
      - id: dead
        title: Растение погибло
        condition: Редкое растение засохло или замёрзло
        knowledge: {cite: ч. 3.1 ст. 9 8001-ФЗ}
        conclusion: Об этом смотритель обязан уведомить ботанический совет.
      - id: ill
        title: Растение заболело
        condition: Растение живо, но болеет
        knowledge: {cite: ч. 3.1 ст. 9 8001-ФЗ}
        conclusion: О болезни уведомлять совет не требуется.
      - id: no-incident
        title: Гибели нет
        condition: Растение не редкое либо здорово
        knowledge:
          cite: [ч. 3.1 ст. 9 8001-ФЗ, п. 1 ст. 2 8001-ФЗ]
        conclusion: Признаков гибели редкого растения нет, и обязанность уведомить не возникает.

  - id: notices
    title: Уведомления совета
    when: [dead]
    parallel:
      - id: first-notice
        title: Уведомление о гибели
        directive: Срок первого уведомления составляет
        knowledge: {cite: п. 1 ч. 3.1 ст. 9 8001-ФЗ}
        words: 40
        conclusion: В течение двадцати четырех часов с момента обнаружения сообщите о гибели.
      - id: second-notice
        title: Уведомление о результатах осмотра
        directive: Срок второго уведомления составляет
        knowledge: {cite: п. 2 ч. 3.1 ст. 9 8001-ФЗ}
        words: 40
        conclusion: В течение семидесяти двух часов с того же момента сообщите об осмотре.

  - id: cause
    title: Вредители
    when: [dead]
    directive: О причине гибели известно, что
    knowledge: {cite: ч. 1 ст. 10 8001-ФЗ}
    words: 30
    question: Погубили ли растение вредители?
    choices:
      - id: pests
        title: Вредители были
        condition: Да, например саранча
        knowledge: {cite: ч. 1 ст. 10 8001-ФЗ}
        conclusion: Предупредите соседние оранжереи.
      - id: other-cause
        title: Причина другая
        condition: Нет, например отключили отопление
        knowledge: {cite: ч. 1 ст. 10 8001-ФЗ}
        conclusion: Предупреждать соседние оранжереи не требуется.

  - id: quarantine
    title: Карантин
    when: [dead, ill]
    knowledge: {cite: ч. 2 ст. 9 8001-ФЗ}
    conclusion: Больные растения переносят в карантинный зал в срок не более трех рабочих дней.

summary:
  id: summary
  title: Итог
  directive: "Итак, ответ на вопрос:"
  words: 50

reflection:
  id: reflection
  title: Самопроверка
  directive: "По приведённым нормам сроки и момент их начала таковы:"
  knowledge: {earlier: true}
  words: 40
