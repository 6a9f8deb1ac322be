import Control.Monad (forM, forM_, when)
import Data.Array.IO (IOArray, newArray, readArray, writeArray)
import Data.Int (Int32)
import Scheduler
import Workload

queues :: Int32
queues = 16

data Step = Submit !Int32 !Int32 !Int32 | Dispatch !Int32 | Reschedule !Int32 !Int32 | Retire !Int32 | Quota !Int32

plan :: Int32 -> IO [Step]
plan elements = do
    live <- newPool
    fmap concat . forM [0 .. 2 * elements - 1] $ \job -> do
        put live job
        let (soon, anyUser) = ((job +) <$> roll elements, skewed (elements `quot` 16))
            churn = [Dispatch <$> roll queues, Quota <$> anyUser, Reschedule <$> pick live <*> soon, Retire <$> draw live]
        sequence ((Submit job <$> soon <*> anyUser) : if job >= elements then churn else [])

replay :: Int32 -> [Step] -> IO ()
replay elements steps = do
    jobs <- newArray (0, 2 * elements - 1) Null :: IO (IOArray Int32 (Handle JobVal))
    scheduler <- create
    forM_ steps $ \step -> case step of
        Submit own deadline user -> do
            let queue = fromIntegral (scramble (fromIntegral own) `rem` fromIntegral queues)
            job <- newHandle (JobVal own queue user deadline (1 + own `rem` 8) Ready)
            writeArray jobs own job
            submit scheduler job
        Dispatch queue -> do
            waiting <- backlog scheduler queue
            when (waiting > 0) $ do
                job <- next scheduler queue
                start scheduler job
                JobVal own _ _ _ _ _ <- readHandle job
                answer own
        Reschedule job deadline -> readArray jobs job >>= \late -> reschedule scheduler late deadline
        Retire job -> retire scheduler =<< readArray jobs job
        Quota user -> answer =<< coresInUse scheduler user
    weigh (scheduler, jobs)

main :: IO ()
main = race plan replay
